import { FILE_SETTINGS } from "#lib/connectors/file-settings.ts";
import { FILE_COLLECTIONS } from "#lib/connectors/files/options.ts";
import { type ConnectorManifest, DAILY_CRON } from "#lib/connectors/manifest.ts";
import { type SqlConfig, settingsSchema } from "./config.ts";

export const sqlManifest: ConnectorManifest<SqlConfig, SqlConfig> = {
  title: "PostgreSQL",
  description: "the result of a PostgreSQL query, read in a read-only transaction",
  settingsSchema,
  settings: {
    url: { argument: "url", description: "the database, as postgres://USER@HOST[:PORT]/DATABASE" },
    query: { argument: "sql", description: "one SELECT statement that returns a row per record" },
    tls: {
      argument: "mode",
      description: "how to encrypt the connection (default: verify, or off on loopback)",
    },
    ...Object.fromEntries(Object.entries(FILE_SETTINGS).filter(([name]) => name in settingsSchema.shape)),
  },
  authenticationMethods: [
    {
      title: "a password",
      credentials: [{ name: "password", environmentVariable: "PGPASSWORD", label: "Password" }],
    },
  ],
  allowsAnonymousAccess: true,
  configSchema: settingsSchema,
  getCollections: () => FILE_COLLECTIONS,
  describeTarget: ({ url }) => url,
  highlights: [
    ["A snapshot every day", "Each sync runs the query and records what changed since the previous one."],
    ["Read-only", "The query runs in a read-only transaction, and its rows are streamed."],
  ],
  defaultCron: DAILY_CRON,
  createConnector: async () => (await import("./connector.ts")).sqlConnector,
};
