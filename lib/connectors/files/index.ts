/** Reads exported files into ingest batches. */
export { createFileSizeError, type FileFormatError, LIMITS, prependFileName } from "./errors.ts";
export { hasAmbiguousDate, parseFileNameDate } from "./file-date.ts";
export { type Inspection, inspectFile } from "./inspect.ts";
export { formatPlainNumber } from "./numbers.ts";
export type { InputFile } from "./open-file.ts";
export {
  combineOptions,
  FILE_COLLECTIONS,
  type FileOptions,
  fileOptionsSchema,
  type ReadOptions,
  toTracking,
} from "./options.ts";
export { readFileBatches } from "./read-file.ts";
