import { FILE_SETTINGS } from "#lib/connectors/file-settings.ts";
import { FILE_COLLECTIONS } from "#lib/connectors/files/options.ts";
import { type ConnectorManifest, DAILY_CRON } from "#lib/connectors/manifest.ts";
import { type SftpConfig, settingsSchema } from "./config.ts";

export const sftpManifest: ConnectorManifest<SftpConfig, SftpConfig> = {
  title: "SFTP",
  description: "exports on an SFTP server, such as the nightly file from ADP, UKG or SuccessFactors",
  settingsSchema,
  settings: {
    host: { argument: "host", description: "the server's host name or IP address" },
    port: { argument: "port", description: "the server's port" },
    user: { argument: "user", description: "the user to sign in as" },
    hostKey: { argument: "fingerprint", description: "the SHA256: fingerprint of the server's host key" },
    path: {
      argument: "path",
      description: "a directory of dated files, one file, or a pattern such as /outbound/workers-*.csv",
    },
    quietPeriod: { argument: "seconds", description: "how long a file must be unchanged before it is read" },
    ...FILE_SETTINGS,
  },
  authenticationMethods: [
    {
      title: "a password",
      credentials: [{ name: "password", environmentVariable: "SFTP_PASSWORD", label: "Password" }],
    },
    {
      title: "a private key",
      credentials: [
        {
          name: "privateKey",
          environmentVariable: "SFTP_PRIVATE_KEY",
          label: "Private key",
          inputType: "multiline",
          parse: (text) => `${text.trim().replaceAll("\r\n", "\n")}\n`,
        },
        {
          name: "passphrase",
          environmentVariable: "SFTP_PASSPHRASE",
          label: "Key passphrase",
          isOptional: true,
        },
      ],
    },
  ],
  configSchema: settingsSchema,
  getCollections: () => FILE_COLLECTIONS,
  describeTarget: ({ user, host, port, path }) => `${user}@${host}:${port}, ${path}`,
  highlights: [
    [
      "Every new file",
      "Each sync imports the files that are new or changed, oldest first. It never changes the server.",
    ],
    ["No partial files", "A file is read only after it has stopped changing."],
    ["A pinned host key", "Credentials are sent only to the server with the fingerprint that you give."],
  ],
  defaultCron: DAILY_CRON,
  createConnector: async () => (await import("./connector.ts")).sftpConnector,
};
