/** Limits and errors for files that are too large, malformed or ambiguous. */
import { FieldtrailError, formatQuotedList } from "#lib/errors.ts";
import type { FileOptions } from "./options.ts";

const MB = 1024 * 1024;

export const LIMITS = {
  fileBytes: 2048 * MB,
  columns: 10_000,
  cellLength: MB,
  recordBytes: 32 * MB,
  /** A workbook's shared string table is held in memory. */
  sharedTextBytes: 256 * MB,
  sharedStringCount: 10_000_000,
  /** The size of a file in a format that cannot be streamed, and the heap of the process that parses it. */
  inMemoryBytes: 64 * MB,
  parserHeapBytes: 512 * MB,
} as const;

/**
 * The file name is prepended to the message. The message is stored with the run, so it must not contain cell
 * values.
 */
export class FileFormatError extends FieldtrailError {
  /** The option that resolves the error, and its valid values. */
  readonly resolution?: { option: keyof FileOptions; choices: readonly string[] };

  constructor(message: string, resolution?: FileFormatError["resolution"]) {
    super("input", message);
    this.resolution = resolution;
  }
}

/** Thrown when a row contradicts what was inferred from the sample. The caller must profile the whole file. */
export class InsufficientSampleError extends Error {}

export function formatByteSize(bytes: number): string {
  return bytes >= 1024 * MB ? `${bytes / 1024 / MB} GB` : `${bytes / MB} MB`;
}

/** The message is `prefix`, the `choices` that `option` accepts, and `suffix`. */
export function createChoiceError(
  prefix: string,
  option: keyof FileOptions,
  choices: readonly string[],
  suffix = "",
): FileFormatError {
  return new FileFormatError(`${prefix} ${formatQuotedList(choices)}.${suffix}`, { option, choices });
}

export function createFileSizeError(): FileFormatError {
  return new FileFormatError(`is larger than ${formatByteSize(LIMITS.fileBytes)}, the limit for one file.`);
}

/** `prefix` is a verb phrase, such as "is larger than". */
export function createInMemorySizeError(prefix: string): FileFormatError {
  const limit = formatByteSize(LIMITS.inMemoryBytes);
  return new FileFormatError(`${prefix} ${limit}, the limit for its format. Save it as CSV or .xlsx.`);
}

export function createColumnCountError(): FileFormatError {
  return new FileFormatError(
    `has more than ${LIMITS.columns.toLocaleString("en")} columns, which is the limit.`,
  );
}

export function assertRowLimits(cells: readonly (string | null)[], line: number): void {
  if (cells.findLastIndex((cell) => cell !== "") >= LIMITS.columns) throw createColumnCountError();
  if (cells.some((cell) => cell && cell.length > LIMITS.cellLength))
    throw new FileFormatError(
      `has a value of over ${formatByteSize(LIMITS.cellLength)}, the limit, on line ${line}.`,
    );
  if (cells.reduce((sum, cell) => sum + (cell?.length ?? 0), 0) > LIMITS.recordBytes)
    throw new FileFormatError(
      `has a record of over ${formatByteSize(LIMITS.recordBytes)}, the limit, on line ${line}.`,
    );
}

/** Prepends the file name to the message of a `FileFormatError`. Other errors are returned unchanged. */
export function prependFileName(file: string, error: unknown): unknown {
  return error instanceof FileFormatError
    ? new FileFormatError(`${file} ${error.message}`, error.resolution)
    : error;
}
