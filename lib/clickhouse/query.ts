import { z } from "zod";
import type { RowBinaryReader } from "./row-binary.ts";

export interface SqlFile {
  /** The path under `sql/`, without `.sql`. */
  file: string;
  /** The file to include for each `{{placeholder}}` that is not itself a path. */
  includes?: Readonly<Record<string, string>>;
}

/** A file in `sql/` and its parameter schema. */
export interface Statement<Params> extends SqlFile {
  params: z.ZodType<object, Params>;
}

export interface Query<Params, Row> extends Statement<Params> {
  row: z.ZodType<Row>;
  /** If set, rows are read as RowBinary, which is several times faster than JSON for millions of them. */
  readRow?(reader: RowBinaryReader): NoInfer<Row>;
}

export function defineStatement<Params>(file: string, params: z.ZodType<object, Params>): Statement<Params> {
  return { file, params };
}

export function defineQuery<Params, Row>(
  file: string,
  shape: Omit<Query<Params, Row>, keyof SqlFile>,
): Query<Params, Row> {
  return { file, ...shape };
}

/** Returns `statement` with further placeholder includes. The file names must not come from input. */
export function withIncludes<S extends SqlFile>(statement: S, includes: Record<string, string>): S {
  return { ...statement, includes: { ...statement.includes, ...includes } };
}

/**
 * An array schema that skips per-element validation, for long arrays whose column type guarantees the
 * elements.
 */
export function uncheckedArray<T>(): z.ZodType<T[], T[]> {
  return z.custom<T[]>(Array.isArray) as z.ZodType<T[], T[]>;
}

export const noParams = z.object({});

/** The range of a JavaScript `Date`, used as unbounded time parameters. */
export const MIN_TIME = -8_640_000_000_000_000;
export const MAX_TIME = 8_640_000_000_000_000;

/** Splits `texts` into arrays of at most about `maxBytes`. The default fits one HTTP parameter when encoded. */
export function* chunkParameters(texts: Iterable<string>, maxBytes = 30_000): Generator<string[]> {
  let chunk: string[] = [];
  let bytes = 0;
  for (const text of texts) {
    const size = Buffer.byteLength(text) + 3;
    if (bytes + size > maxBytes && chunk.length > 0) {
      yield chunk;
      chunk = [];
      bytes = 0;
    }
    chunk.push(text);
    bytes += size;
  }
  if (chunk.length > 0) yield chunk;
}
