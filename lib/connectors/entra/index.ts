import { type ConnectorManifest, DAILY_CRON } from "#lib/connectors/manifest.ts";
import { type EntraConfig, settingsSchema } from "./config.ts";

export const entraManifest: ConnectorManifest<EntraConfig, EntraConfig> = {
  title: "Microsoft Entra ID",
  description: "the users of a Microsoft Entra ID tenant, with their managers and account status",
  settingsSchema,
  settings: {
    tenantId: {
      argument: "id",
      description: "the directory (tenant) ID or primary domain",
      input: {
        label: "Tenant ID",
        hint: "The directory (tenant) ID on the app registration's Overview page.",
      },
    },
    clientId: {
      argument: "id",
      description: "the app registration's application (client) ID",
      input: { label: "Client ID", hint: "The application (client) ID on the same page." },
    },
    baseUrl: { argument: "url", description: "the Microsoft Graph origin of a national cloud or a gateway" },
  },
  authenticationMethods: [
    {
      title: "a client secret",
      credentials: [
        {
          name: "clientSecret",
          environmentVariable: "ENTRA_CLIENT_SECRET",
          label: "Client secret",
          hint: "The secret's value, not its ID.",
          parse: (text) => text.trim(),
        },
      ],
    },
  ],
  configSchema: settingsSchema,
  getCollections: () => [{ part: "", noun: { one: "user", many: "users" } }],
  describeTarget: ({ tenantId, baseUrl }) => `Tenant ${tenantId} at ${baseUrl}`,
  highlights: [
    [
      "One permission",
      "Register an app in Entra, grant it the application permission User.Read.All, and create a client secret. Fieldtrail only reads.",
    ],
    [
      "Only what changed",
      "The first sync lists every user. Later syncs fetch the changes, including deleted and disabled accounts.",
    ],
    [
      "No personal details",
      "Names, work addresses, jobs, managers and account status are read. Phone numbers and home addresses are not.",
    ],
  ],
  defaultCron: DAILY_CRON,
  isFeed: true,
  createConnector: async () => (await import("./connector.ts")).entraConnector,
};
