/** Samples a file's columns and rows before its id column is known. */
import { type Field, isPending, normalizeName, type Policy } from "#lib/catalog/catalog.ts";
import { isBlockedValue } from "#lib/catalog/identifiers.ts";
import { ColumnSampler } from "./column-sampler.ts";
import { ColumnMapper } from "./columns.ts";
import { prependFileName } from "./errors.ts";
import { type InputFile, openRecords } from "./open-file.ts";
import type { ReadOptions } from "./options.ts";
import { buildEntityId, readSampleRecords } from "./records.ts";

const MAX_INSPECTED_ROWS = 1000;
const SAMPLE = { rows: 5, columns: 50, length: 100 };

export interface Inspection {
  /** `examples` has up to three distinct values of a column that is pending review. */
  columns: { name: string; policy: Policy; isPending: boolean; examples: string[] }[];
  /** The most probable id column. */
  proposedId?: string;
  /** Truncated cells of the first rows, in the order of `columns`. Blocked values are empty. */
  sample: string[][];
}

/** Keeps erased people out of the sample. */
interface ErasureMasks {
  isErased?(id: string): boolean;
  maskReference?(value: string, field?: Field): string;
}

export async function inspectFile(
  file: InputFile,
  options: ReadOptions,
  fields: readonly Field[],
  { isErased, maskReference = (value) => value }: ErasureMasks = {},
): Promise<Inspection> {
  try {
    const records = await openRecords(file, { ...options, profileAll: true });
    const mapper = new ColumnMapper(
      { ...options, repeated: options.repeated ?? "first" },
      fields,
      records.descriptions,
    );
    if (records.header) mapper.getMapping(records.header);
    const sampler = new ColumnSampler();
    const valuesByKey = new Map<string, string[]>();
    const fieldsByKey = new Map(fields.map((field) => [field.key, field]));
    const rows = (await readSampleRecords(records, MAX_INSPECTED_ROWS)).filter(
      ({ names, cells }) =>
        !isErased?.(buildEntityId(mapper.getMapping(names).idIndexes.map((index) => cells[index]))),
    );
    for (const [rowIndex, { names, cells }] of rows.entries()) {
      const mapping = mapper.getMapping(names);
      mapper.policies.classifyNestedKeys(mapping, cells);
      sampler.addRecord(mapping, cells);
      for (const { column, index } of mapping.indexedColumns) {
        const cell = cells[index]?.trim() ?? "";
        const value = (cell && maskReference(cell, fieldsByKey.get(column.key))).slice(0, SAMPLE.length);
        valuesByKey.getOrInsertComputed(column.key, () => [])[rowIndex] = isBlockedValue(value) ? "" : value;
      }
    }
    await sampler.describeColumns(options, false);
    const profiles = mapper.knownColumns.map((column) => {
      const classification = mapper.policies.getClassification(column);
      const values = classification.policy === "blocked" ? [] : (valuesByKey.get(column.key) ?? []);
      return { name: column.name, classification, isSensitive: mapper.policies.isSensitive(column), values };
    });
    return {
      columns: profiles.map(({ name, classification, values }) => ({
        name,
        policy: classification.policy,
        isPending: isPending(classification),
        examples: isPending(classification) ? [...new Set(values.filter(Boolean))].slice(0, 3) : [],
      })),
      proposedId: proposeIdColumn(
        profiles.filter(({ isSensitive }) => !isSensitive),
        rows.length,
        Boolean(options.atColumn || options.snapshotColumn),
      ),
      sample: rows
        .slice(0, SAMPLE.rows)
        .map((_, rowIndex) => profiles.slice(0, SAMPLE.columns).map(({ values }) => values[rowIndex] ?? "")),
    };
  } catch (error) {
    throw prependFileName(file.name, error);
  }
}

const ENTITY_ID_NAME =
  /^(employee|emp|ee|staff|worker|person|personnel|personal|associate|user|record)?[.-]?(id|number|num|no|nr|nummer|#)\.?$/;
const GENERIC_ID_NAME = /(id|number|no|nr|#|key|code|symbol|uuid)\.?$/;

/** Returns the first column with the highest score, based on its name and its ratio of distinct values. */
function proposeIdColumn(
  columns: readonly { name: string; values: string[] }[],
  rowCount: number,
  mayRepeat: boolean,
): string | undefined {
  const scored = columns.map(({ name, values }) => {
    const key = normalizeName(name);
    const nameScore = ENTITY_ID_NAME.test(key) ? 2 : GENERIC_ID_NAME.test(key) ? 1 : 0;
    const distinct = rowCount > 0 ? new Set(values.filter(Boolean)).size / rowCount : 1;
    const usable = distinct >= 0.8 || (nameScore === 2 && (mayRepeat || distinct >= 0.5));
    return { name, score: usable ? nameScore + distinct : 0 };
  });
  const best = Math.max(...scored.map(({ score }) => score));
  return best > 0 ? scored.find(({ score }) => score === best)?.name : undefined;
}
