/** The options for reading files, shared by `import` and by every connector that fetches files. */
import { z } from "zod";
import { type FileOptions, fileOptionsSchema } from "#lib/connectors/files/options.ts";
import type { SettingSpecs } from "./manifest.ts";

export const FILE_SETTINGS: SettingSpecs<FileOptions> = {
  id: {
    argument: "column",
    description: "the column that identifies a record; repeat it for a compound key",
    list: "repeated",
  },
  allowId: {
    argument: "column",
    description: "allow an id column that is classified as sensitive",
    list: "repeated",
  },
  atColumn: {
    argument: "column",
    description: "the column that dates each row, if rows are dated versions and not a snapshot",
  },
  snapshotColumn: {
    argument: "column",
    description: "the column of snapshot dates, if one file holds several snapshots",
  },
  encoding: {
    argument: "name",
    description: "the encoding of files that are not UTF-8, such as windows-1250",
  },
  jsonColumn: { argument: "column", description: "the column that holds each whole record as JSON" },
  ignore: {
    argument: "fields",
    description: "fields to leave out, separated by commas",
    list: "comma-separated",
  },
  only: {
    argument: "fields",
    description: "the only fields to track, separated by commas",
    list: "comma-separated",
  },
  dateOrder: { argument: "order", description: "how to read 3/9/2024" },
  decimal: { argument: "mark", description: "how to read 1.234 and 1,234" },
  amounts: {
    argument: "fields",
    description: "fields whose type is money, whatever their name, separated by commas",
    list: "comma-separated",
  },
  sheet: { argument: "name", description: "the sheet of a workbook" },
  repeated: { argument: "keep", description: "which of several columns with the same name to keep" },
};

/** A connector cannot ask for the id column later, so `id` is required. */
export const fileSettingsSchema = fileOptionsSchema.extend({ id: z.array(z.string()).min(1) });

/** The settings of the `import` command, in which every option defaults to the source's stored value. */
export const IMPORT_SETTINGS = { settingsSchema: fileOptionsSchema, settings: FILE_SETTINGS };
