import { z } from "zod";
import { FILE_SETTINGS, fileSettingsSchema } from "#lib/connectors/file-settings.ts";
import { FILE_COLLECTIONS } from "#lib/connectors/files/options.ts";
import { type ConnectorManifest, DAILY_CRON, isHttpUrl, parseToken } from "#lib/connectors/manifest.ts";

const settingsSchema = fileSettingsSchema.extend({
  url: z
    .string()
    .refine(
      isHttpUrl,
      "--url takes an https:// or http:// URL without credentials. Set those in URL_USERNAME and URL_PASSWORD.",
    ),
});
type UrlConfig = z.infer<typeof settingsSchema>;

export const urlManifest: ConnectorManifest<UrlConfig, UrlConfig> = {
  title: "Report URL",
  description: "a report or sheet at a URL, such as a Workday report-as-a-service",
  settingsSchema,
  settings: {
    url: {
      argument: "url",
      description: "the address of the report, in any format that `import` reads",
      // The path or query of a published sheet grants access to it.
      redact: (url) => new URL(url).origin,
    },
    ...FILE_SETTINGS,
  },
  authenticationMethods: [
    {
      title: "a user name and password",
      credentials: [
        { name: "username", environmentVariable: "URL_USERNAME", label: "User name", inputType: "text" },
        { name: "password", environmentVariable: "URL_PASSWORD", label: "Password" },
      ],
    },
    {
      title: "a bearer token",
      credentials: [
        { name: "token", environmentVariable: "URL_BEARER_TOKEN", label: "Bearer token", parse: parseToken },
      ],
    },
  ],
  allowsAnonymousAccess: true,
  configSchema: settingsSchema,
  getCollections: () => FILE_COLLECTIONS,
  describeTarget: ({ url }) => url,
  highlights: [
    [
      "A snapshot every day",
      "Each sync downloads the report and records what changed since the previous one.",
    ],
    [
      "Failures change nothing",
      "A sign-in page is an error, and an empty or much shorter report is held for review.",
    ],
  ],
  defaultCron: DAILY_CRON,
  createConnector: async () => (await import("./connector.ts")).createUrlConnector(),
};
