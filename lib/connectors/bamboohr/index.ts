import { BASE_URL_SETTING, type ConnectorManifest, DAILY_CRON } from "#lib/connectors/manifest.ts";
import { classifyComment } from "./comments.ts";
import {
  type BamboohrConfig,
  type BamboohrSettings,
  configSchema,
  EMPLOYEE_COLLECTIONS,
  parseApiKey,
  READER_TITLES,
  settingsSchema,
} from "./config.ts";

export const bamboohrManifest: ConnectorManifest<BamboohrSettings, BamboohrConfig> = {
  title: "BambooHR",
  description: "a BambooHR account's employees, with their job and pay history",
  settingsSchema,
  settings: {
    subdomain: {
      argument: "label",
      description: '"acme" for https://acme.bamboohr.com',
      input: { label: "Subdomain", hint: "For https://acme.bamboohr.com, enter acme." },
    },
    baseUrl: BASE_URL_SETTING,
    reader: {
      argument: "reader",
      description: "the API to read employees with (default: the first that works)",
      isImmutable: true,
    },
  },
  authenticationMethods: [
    {
      title: "an API key",
      credentials: [
        {
          name: "key",
          environmentVariable: "BAMBOOHR_API_KEY",
          label: "API key",
          hint: "In BambooHR, open your account menu and choose API Keys. The key has its owner's permissions, so use an account with access to all employees.",
          parse: parseApiKey,
        },
      ],
    },
  ],
  configSchema,
  getCollections: () => EMPLOYEE_COLLECTIONS,
  describeTarget: ({ subdomain, reader, baseUrl = `${subdomain}.bamboohr.com` }) =>
    `${baseUrl}, read through ${READER_TITLES[reader]}`,
  getDefaultName: ({ subdomain }) => subdomain,
  highlights: [
    [
      "Years of history at once",
      "The first sync dates titles, departments, locations, managers and employment statuses back to each hire.",
    ],
    ["Every field from then on", "Custom fields too, with a sync every day. Fieldtrail only reads."],
    [
      "Sensitive fields stay in BambooHR",
      "Government ids, bank details, pay, demographics, health and personal contact details are not requested. You can enable pay, demographics or contact details later, as restricted fields.",
    ],
  ],
  defaultCron: DAILY_CRON,
  blocksSensitiveClasses: true,
  classifyReleasedField({ name, sourceLabel = name }) {
    const sensitivity = classifyComment([name, sourceLabel]);
    return sensitivity && { policy: "blocked", sensitivity };
  },
  createConnector: async () => (await import("./connector.ts")).bamboohrConnector,
};
