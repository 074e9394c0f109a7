import { z } from "zod";
import { FILE_SETTINGS, fileSettingsSchema } from "#lib/connectors/file-settings.ts";
import { FILE_COLLECTIONS } from "#lib/connectors/files/options.ts";
import type { ConnectorManifest } from "#lib/connectors/manifest.ts";
import { configSchema, type FolderConfig } from "./config.ts";

export const folderManifest: ConnectorManifest<FolderConfig, FolderConfig> = {
  title: "Folder",
  description: "a directory of dated exports; each sync imports the new files",
  settingsSchema: fileSettingsSchema.extend({ path: z.string() }),
  settings: { path: { argument: "dir", description: "the directory" }, ...FILE_SETTINGS },
  configSchema,
  getCollections: () => FILE_COLLECTIONS,
  describeTarget: ({ path }) => path,
  createConnector: async () => (await import("./connector.ts")).folderConnector,
};
