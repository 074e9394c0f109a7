import type { Field } from "#lib/catalog/catalog.ts";
import type { RejectedRow, Row } from "#lib/ingest/batch.ts";
import { CellCleaner, stripTextMarker } from "./cell-artifacts.ts";
import { ColumnSampler } from "./column-sampler.ts";
import { ColumnMapper, type ColumnMapping } from "./columns.ts";
import { FileFormatError, InsufficientSampleError } from "./errors.ts";
import { isSpreadsheetRounded } from "./numbers.ts";
import { type InputFile, openRecords } from "./open-file.ts";
import type { ReadOptions } from "./options.ts";
import { buildEntityId, type Cell, type LazyRecord, type RecordSource } from "./records.ts";
import { ValueNormalizer } from "./value-normalizer.ts";

/** The minimum sample from which a large file's value formats are inferred. */
const MIN_SAMPLE_CELLS = 30_000;
const MIN_SAMPLE_ROWS = 100;

export interface ReadContext {
  fields: readonly Field[];
  signal: AbortSignal;
  reportProgress(progress: { label: string; done?: number; total?: number }): void;
}

/** Converts a file's records to rows, using its column mapping and inferred value formats. */
export class FileReader {
  readonly records: RecordSource;
  readonly columns: ColumnMapper;
  readonly normalizer: ValueNormalizer;
  readonly cleaner = new CellCleaner();
  private readonly sampler = new ColumnSampler();

  private constructor(records: RecordSource, columns: ColumnMapper, normalizer: ValueNormalizer) {
    this.records = records;
    this.columns = columns;
    this.normalizer = normalizer;
  }

  static async open(file: InputFile, options: ReadOptions, context: ReadContext): Promise<FileReader> {
    const records = await openRecords(file, options);
    const columns = new ColumnMapper(options, context.fields, records.descriptions);
    if (records.header) {
      columns.getMapping(records.header);
      columns.assertRequiredColumns();
    }
    const year = new Date(typeof file.at === "number" ? file.at : Date.now()).getUTCFullYear();
    const reader = new FileReader(records, columns, new ValueNormalizer(records, options, year));
    const isComplete = await reader.profileColumns(file, context, options.profileAll);
    reader.normalizer.inferFormats(isComplete);
    await reader.sampler.describeColumns(options, isComplete);
    columns.assertIdColumnsAllowed();
    return reader;
  }

  readRow<Result>(
    { parse, line }: LazyRecord,
    convertRow: (row: Row, cells: readonly Cell[], mapping: ColumnMapping) => Result,
  ): Result | RejectedRow | undefined {
    const { policies } = this.columns;
    const record = parse();
    if (!record || "reason" in record) return record && policies.hideSensitiveId(record);
    const mapping = this.columns.getMapping(record.names);
    if (!this.normalizer.isComplete && policies.classifyNestedKeys(mapping, record.cells))
      throw new InsufficientSampleError();
    this.cleaner.cleanRecord(record, mapping);
    const cells = this.normalizer.normalize(record, mapping);
    const idParts = mapping.idIndexes.map((index) => cells[index] && stripTextMarker(cells[index]));
    if (this.records.format !== "json" && idParts.some((part) => part && isSpreadsheetRounded(part))) {
      throw new FileFormatError(
        `has an id on line ${line} that a spreadsheet has rounded, as in 1.23457E+11. Export it again, with the ids as text.`,
      );
    }
    policies.assertIdValuesAllowed(idParts);
    const values = selectCells(cells, mapping.indexes);
    return convertRow({ id: buildEntityId(idParts), line, columns: mapping.columns, values }, cells, mapping);
  }

  /** Profiles the columns. Returns true if it read the whole file. */
  private async profileColumns(
    { name }: InputFile,
    { signal, reportProgress }: ReadContext,
    profileAll = false,
  ): Promise<boolean> {
    const readProgress = { fraction: 0 };
    let [rowCount, cellCount, invalidCount] = [0, 0, 0];
    let sampleCellCount = profileAll ? Infinity : MIN_SAMPLE_CELLS;
    for await (const records of this.records.readRecords(readProgress)) {
      signal.throwIfAborted();
      if (rowCount > 0)
        reportProgress({
          label: `Checking the dates and numbers of ${name}`,
          done: readProgress.fraction,
          total: 1,
        });
      for (const { parse, line } of records) {
        const record = parse();
        if (!record) continue;
        if ("reason" in record) {
          invalidCount++;
          continue;
        }
        const mapping = this.columns.getMapping(record.names);
        this.cleaner.cleanRecord(record, mapping);
        this.normalizer.profileRecord(record, mapping, line);
        this.columns.policies.classifyNestedKeys(mapping, record.cells);
        this.sampler.addRecord(mapping, record.cells);
        cellCount += record.cells.length;
        if (++rowCount < MIN_SAMPLE_ROWS || cellCount < sampleCellCount) continue;
        this.columns.assertRequiredColumns();
        if (this.normalizer.isSampleSufficient) return false;
        sampleCellCount = cellCount * 1.5;
      }
    }
    if (rowCount > 0) this.columns.assertRequiredColumns();
    else if (invalidCount > 0 && !this.records.header)
      throw new FileFormatError("holds no valid JSON object.");
    return true;
  }
}

/** A loop, because a `map` callback for each cell takes three times as long. */
function selectCells(cells: readonly Cell[], indexes: readonly number[]): Cell[] {
  const values = new Array<Cell>(indexes.length);
  for (let i = 0; i < indexes.length; i++) {
    const cell = cells[indexes[i] as number];
    values[i] = cell === undefined ? "" : cell;
  }
  return values;
}
