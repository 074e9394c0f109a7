import { z } from "zod";
import { normalizeName, type Tracking } from "#lib/catalog/catalog.ts";

/** Options for reading a source's files. They are stored in the source's settings. */
export const fileOptionsSchema = z
  .object({
    id: z.array(z.string()),
    /** Id columns that are allowed although they are classified as sensitive. */
    allowId: z.array(z.string()),
    atColumn: z.string(),
    snapshotColumn: z.string(),
    encoding: z.string(),
    jsonColumn: z.string(),
    ignore: z.array(z.string()),
    only: z.array(z.string()),
    dateOrder: z.enum(["dmy", "mdy"]),
    decimal: z.enum(["point", "comma"]),
    /** Columns in which trailing zeros are insignificant. */
    amounts: z.array(z.string()),
    sheet: z.string(),
    repeated: z.enum(["first", "last", "number"]),
  })
  .partial();
export type FileOptions = z.infer<typeof fileOptionsSchema>;

/**
 * The effective options. Those in `given` were passed explicitly for this import, and override inference from
 * the file.
 */
export interface ReadOptions extends FileOptions {
  given?: FileOptions;
  /** Profile every record instead of a sample. */
  profileAll?: boolean;
  /** The time zone of a time without an offset, in a file name or a time column (default: UTC). */
  timeZone?: string;
}

export function combineOptions(storedOptions: FileOptions, given: FileOptions): ReadOptions {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  // The two time columns are exclusive, so one that is given replaces the other.
  const cleared = given.atColumn ? "snapshotColumn" : given.snapshotColumn ? "atColumn" : undefined;
  return {
    ...storedOptions,
    ...(cleared && storedOptions[cleared] && { [cleared]: "" }),
    ...Object.fromEntries(defined),
    given,
  };
}

/** An empty `only` list tracks every field. */
export function toTracking({ ignore = [], only = [] }: FileOptions): Tracking {
  return { ignore: ignore.map(normalizeName), ...(only.length > 0 && { only: only.map(normalizeName) }) };
}

export const FILE_COLLECTIONS = [{ part: "", noun: { one: "employee", many: "employees" } }];
