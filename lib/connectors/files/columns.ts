/** Maps a file's header to id columns, the time column and fields, with the cell index of each. */

import { type Field, normalizeName } from "#lib/catalog/catalog.ts";
import { getDefaultClassification } from "#lib/catalog/classification.ts";
import type { Column } from "#lib/ingest/batch.ts";
import { createChoiceError, createColumnCountError, FileFormatError, LIMITS } from "./errors.ts";
import { getHistoryRole, type HistoryRole } from "./history-columns.ts";
import type { FileOptions } from "./options.ts";
import { ColumnPolicies } from "./policies.ts";
import { type ColumnDescription, toColumnName } from "./records.ts";

interface IndexedColumn {
  column: Column;
  index: number;
}

/** The mapping for one list of column names. */
export interface ColumnMapping {
  /** The columns that are fields. */
  columns: readonly Column[];
  /** The cell index of each of `columns`. */
  indexes: readonly number[];
  /** Every column, including id and time columns. */
  indexedColumns: readonly IndexedColumn[];
  /** The cell index of each id column, or -1 if it is missing. */
  idIndexes: readonly number[];
  /** The cell index of the `atColumn` or `snapshotColumn`, or -1. */
  timeIndex: number;
  roleIndexes: Partial<Record<HistoryRole, number>>;
  /** The columns whose dates and numbers are normalized: time columns and stored fields. */
  normalizedColumns: readonly { index: number; key: string; name: string }[];
}

export class ColumnMapper {
  private readonly options: FileOptions;
  private readonly fields: readonly Field[];
  readonly policies: ColumnPolicies;
  private readonly columnsByHeader = new Map<string, Column>();
  private readonly mappings = new WeakMap<readonly string[], ColumnMapping>();
  private readonly idKeys: string[];
  private readonly timeKey?: string;
  private readonly keys = new Set<string>();
  private readonly roles = new Map<string, HistoryRole>();
  private readonly descriptions?: ReadonlyMap<string, ColumnDescription>;

  constructor(
    options: FileOptions,
    fields: readonly Field[],
    descriptions?: ReadonlyMap<string, ColumnDescription>,
  ) {
    this.options = options;
    this.fields = fields;
    this.descriptions = descriptions;
    this.policies = new ColumnPolicies(options, fields);
    this.idKeys = (options.id ?? []).map(normalizeName);
    const timeColumn = options.atColumn || options.snapshotColumn;
    this.timeKey = timeColumn && normalizeName(timeColumn);
  }

  /** The columns read so far, one per key. */
  get knownColumns(): Column[] {
    return [...new Map([...this.columnsByHeader.values()].map((column) => [column.key, column])).values()];
  }

  listFieldColumns(): Column[] {
    return this.knownColumns.filter((column) => this.isField(column));
  }

  getMapping(names: readonly string[]): ColumnMapping {
    return this.mappings.getOrInsertComputed(names, () => {
      const columnsByKey = this.indexColumns(names);
      const indexedColumns = [...columnsByKey.values()];
      const fields = indexedColumns.filter(({ column }) => this.isField(column));
      const roleEntries = indexedColumns.flatMap(({ column, index }) =>
        this.roles.has(column.key) ? [[this.roles.get(column.key), index]] : [],
      );
      return {
        columns: fields.map(({ column }) => column),
        indexes: fields.map(({ index }) => index),
        indexedColumns,
        idIndexes: this.idKeys.map((key) => columnsByKey.get(key)?.index ?? -1),
        timeIndex: columnsByKey.get(this.timeKey ?? "")?.index ?? -1,
        roleIndexes: Object.fromEntries(roleEntries.reverse()),
        normalizedColumns: indexedColumns
          .filter(
            ({ column }) =>
              this.isTime(column) || (this.isField(column) && this.policies.shouldParse(column)),
          )
          .map(({ column: { key, name }, index }) => ({ index, key, name })),
      };
    });
  }

  /** Throws if no record read so far has the id or time column. */
  assertRequiredColumns(): void {
    const { id = [], atColumn, snapshotColumn } = this.options;
    const requiredColumns = [
      ...id.map((name) => [name, "id", "--id"] as const),
      [atColumn, "atColumn", "--at-column"] as const,
      [snapshotColumn, "snapshotColumn", "--snapshot-column"] as const,
    ];
    for (const [name, option, flag] of requiredColumns) {
      if (!name || this.keys.has(normalizeName(name))) continue;
      const choices = this.knownColumns.map((column) => column.name);
      const hint = option === "id" ? "" : " If the file is a snapshot, give its date with --at.";
      throw createChoiceError(`has no column "${name}". ${flag} takes one of`, option, choices, hint);
    }
  }

  assertIdColumnsAllowed(): void {
    this.policies.assertIdColumnsAllowed(this.knownColumns.filter(({ key }) => this.idKeys.includes(key)));
  }

  /** Returns the `names` that match neither a column read so far nor a catalog field. */
  findUnknownNames(names: readonly string[]): string[] {
    const known = new Set([...this.keys, ...this.fields.map(({ key }) => key)]);
    return names.filter((name) => !known.has(normalizeName(name)));
  }

  private isField({ key }: Column): boolean {
    return !this.idKeys.includes(key) && key !== this.timeKey && !this.roles.has(key);
  }

  private isTime({ key }: Column): boolean {
    return key === this.timeKey || ["start", "end", "deleted"].includes(this.roles.get(key) ?? "");
  }

  private indexColumns(names: readonly string[]): Map<string, IndexedColumn> {
    const indexedColumns = new Map<string, IndexedColumn>();
    for (const [index, name] of names.entries()) {
      if (!name.trim()) continue;
      let column = this.getColumn(name);
      if (indexedColumns.has(column.key)) {
        const repeated = this.resolveDuplicateName(column);
        if (repeated === "first") continue;
        for (let n = 2; repeated === "number" && indexedColumns.has(column.key); n++)
          column = this.getColumn(`${name} (${n})`);
      }
      indexedColumns.set(column.key, { column, index });
    }
    return indexedColumns;
  }

  private resolveDuplicateName(column: Column): NonNullable<FileOptions["repeated"]> {
    if (this.isField(column) && !this.policies.shouldParse(column)) return "first";
    if (this.options.repeated) return this.options.repeated;
    throw new FileFormatError(
      `has more than one column "${column.name}". Keep one with --repeated first or --repeated last, all with --repeated number, or none with --ignore.`,
      { option: "repeated", choices: ["first", "last", "number"] },
    );
  }

  private getColumn(header: string): Column {
    return this.columnsByHeader.getOrInsertComputed(header, () => {
      const name = toColumnName(header);
      if (name.length > 1000)
        throw new FileFormatError("has a column name longer than the limit of 1,000 characters.");
      const { label, group } = this.descriptions?.get(header) ?? {};
      const classification = getDefaultClassification({
        names: label ? [name, label] : [name],
        parent: group,
      });
      const column = { key: normalizeName(name), name, label: label?.slice(0, 200), ...classification };
      const role = this.options.atColumn && getHistoryRole(name, this.options.atColumn);
      if (role) this.roles.set(column.key, role);
      if (this.keys.add(column.key).size > LIMITS.columns) throw createColumnCountError();
      return column;
    });
  }
}
