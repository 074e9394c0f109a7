/** Converts a file to ingest batches. */
import { formatQuotedList } from "#lib/errors.ts";
import type { DatedBatch, IngestBatch, SnapshotBatch } from "#lib/ingest/batch.ts";
import {
  combineResults,
  type ImportConflictError,
  type IngestResult,
  type Notice,
} from "#lib/ingest/result.ts";
import { formatIsoTime } from "#lib/time.ts";
import { DatedRowParser } from "./dated-rows.ts";
import { FileFormatError, InsufficientSampleError, prependFileName } from "./errors.ts";
import { hasAmbiguousDate } from "./file-date.ts";
import { FileReader, type ReadContext } from "./file-reader.ts";
import type { InputFile } from "./open-file.ts";
import { type ReadOptions, toTracking } from "./options.ts";
import { getPolicyNotices } from "./policies.ts";
import type { ReadProgress } from "./records.ts";
import { splitStackedSnapshots } from "./stacked-snapshots.ts";

type BatchOptions = Pick<
  SnapshotBatch,
  "accept" | "replace" | "cursors" | "getHoldReason" | "optionChanges"
> &
  Pick<DatedBatch, "isLatest">;
interface NoticeContext extends ReadContext {
  addNotice(notice: Notice): void;
  /** Report a field's policy only if this file sets it, as a scheduled sync should. */
  omitsKnownPolicies?: boolean;
}
type Batches = AsyncGenerator<IngestBatch, IngestResult, IngestResult>;

/**
 * Yields the file's batch, or one per date with `snapshotColumn`. If the sampled rows were not representative,
 * profiles the whole file and yields the batch again. The dated rows of a latest export replace the stored ones
 * if they conflict; replacing every time would store each row again.
 */
export async function* readFileBatches(
  file: InputFile,
  options: ReadOptions,
  context: NoticeContext,
  batchOptions: BatchOptions,
): Batches {
  let profileAll = Boolean(options.snapshotColumn);
  for (let { replace } = batchOptions; ;) {
    try {
      const reader = await FileReader.open(file, { ...options, profileAll }, context);
      const result = yield* options.snapshotColumn
        ? readStackedBatches(file, reader, options, batchOptions)
        : readSingleBatch(file, reader, options, { ...batchOptions, replace });
      for (const notice of collectNotices(file.name, reader, options, result, context))
        context.addNotice(notice);
      return result;
    } catch (error) {
      if (!profileAll && error instanceof InsufficientSampleError) profileAll = true;
      else if (
        !replace &&
        batchOptions.isLatest &&
        options.atColumn &&
        (error as ImportConflictError).needsReplace
      )
        replace = true;
      else throw prependFileName(file.name, error);
    }
  }
}

function describeBatch(label: string, { records, columns, normalizer }: FileReader, options: ReadOptions) {
  return {
    label,
    columns: records.header ? columns.getMapping(records.header).columns : columns.listFieldColumns(),
    open: !records.header,
    tracking: toTracking(options),
    matchesIdVariants: true,
    salt: JSON.stringify([records.salt, normalizer.salt, options.id, options.repeated, options.amounts]),
  };
}

async function* readSingleBatch(
  file: InputFile,
  reader: FileReader,
  options: ReadOptions,
  batchOptions: BatchOptions,
): Batches {
  const progress = { fraction: 0 };
  const batch = {
    ...describeBatch(file.name, reader, options),
    ...batchOptions,
    timeZone: options.timeZone,
    getReadFraction: () => progress.fraction,
  };
  if (options.atColumn) {
    const parser = new DatedRowParser(options.atColumn, options.timeZone);
    return yield {
      ...batch,
      type: "dated",
      rows: readDatedRows(reader, parser, progress, batchOptions.accept),
    };
  }
  if (file.at === undefined && hasAmbiguousDate(file.name))
    throw new FileFormatError(
      "has a date in its name that may be day or month first. Say which with --date-order dmy or --date-order mdy.",
      { option: "dateOrder", choices: ["dmy", "mdy"] },
    );
  if (file.at === undefined)
    throw new FileFormatError(
      "has no clear date in its name. Name it like 2024-03-09.csv, or give its date with --at.",
    );
  const getHoldReason = () =>
    batchOptions.getHoldReason?.() ?? (batchOptions.accept ? undefined : getTruncationReason(reader));
  const rows = readUnparsedRows(reader, progress);
  return yield { ...batch, type: "snapshot", at: file.at, rows, getHoldReason };
}

async function* readStackedBatches(
  file: InputFile,
  reader: FileReader,
  options: ReadOptions,
  { cursors, ...batchOptions }: BatchOptions,
): Batches {
  const results: IngestResult[] = [];
  const snapshots = splitStackedSnapshots(reader, options.snapshotColumn ?? "", options.timeZone);
  for await (const { isLast, ...snapshot } of snapshots) {
    const batch = describeBatch(`${file.name} (${formatIsoTime(snapshot.at)})`, reader, options);
    // The cursor marks the file as imported, so only the last snapshot commits it.
    results.push(
      yield { ...batch, ...batchOptions, ...snapshot, type: "snapshot", ...(isLast && { cursors }) },
    );
  }
  return combineResults(results);
}

function getTruncationReason({ records }: FileReader): string | undefined {
  const line = records.getTruncatedLine?.();
  return line ? `it appears to be truncated in the middle of line ${line}` : undefined;
}

async function* readUnparsedRows(reader: FileReader, progress: ReadProgress) {
  for await (const records of reader.records.readRecords(progress)) {
    yield records.map((record) => ({
      raw: record.raw,
      line: record.line,
      parse: () => reader.readRow(record, (row) => row),
    }));
  }
}

async function* readDatedRows(
  reader: FileReader,
  parser: DatedRowParser,
  progress: ReadProgress,
  accept = false,
) {
  const isOpen = !reader.records.header;
  for await (const records of reader.records.readRecords(progress)) {
    yield records.flatMap(
      (record) =>
        reader.readRow(record, (row, cells, mapping) => parser.parseRow(row, cells, mapping, isOpen)) ?? [],
    );
  }
  const reason = !accept && getTruncationReason(reader);
  if (reason) throw new FileFormatError(`was not imported: ${reason}. If it is complete, use --accept.`);
  yield parser.getDeletions();
}

function collectNotices(
  file: string,
  reader: FileReader,
  { given = {}, encoding }: ReadOptions,
  result: IngestResult,
  { fields, omitsKnownPolicies }: NoticeContext,
): Notice[] {
  const knownFields = new Map(omitsKnownPolicies ? fields.map((field) => [field.key, field]) : []);
  const newFields = result.fields.filter(
    ({ key, policy, pending }) =>
      knownFields.get(key)?.policy !== policy || knownFields.get(key)?.pending !== pending,
  );
  const { records, columns, normalizer, cleaner } = reader;
  const unknownNames = columns.findUnknownNames(
    [given.ignore, given.only, given.amounts].flatMap((names) => names ?? []),
  );
  const usedEncoding = records.getEncoding?.() ?? "utf-8";
  const notices = [
    usedEncoding !== "utf-8" && {
      code: "encoding",
      message: `${file} was read as ${usedEncoding}.${encoding || usedEncoding.startsWith("utf") ? "" : " If its letters look wrong, import it again with --replace and --encoding."}`,
    },
    cleaner.roundedColumns.size > 0 && {
      code: "rounded-numbers",
      message: `${file}: a spreadsheet rounded long numbers in ${formatQuotedList([...cleaner.roundedColumns])}, as in 1.23457E+11. Those cells keep their last values. Export them as text.`,
    },
    unknownNames.length > 0 && {
      code: "unknown-fields",
      message: `--ignore, --only or --amounts names ${formatQuotedList(unknownNames)}, which ${file} does not have.`,
    },
  ].filter((notice) => typeof notice === "object");
  return [
    ...records.getNotices(file),
    ...normalizer.getNotices(file),
    ...notices,
    ...getPolicyNotices(newFields),
  ];
}
