/** Determines which of a file's columns are blocked, restricted or ignored. */
import { type Field, isPending, normalizeName } from "#lib/catalog/catalog.ts";
import { predictClassification, toClassification } from "#lib/catalog/catalog-draft.ts";
import { type Classification, getDefaultClassification, isStricter } from "#lib/catalog/classification.ts";
import { isBlockedValue } from "#lib/catalog/identifiers.ts";
import { formatQuotedList } from "#lib/errors.ts";
import type { Column, RejectedRow } from "#lib/ingest/batch.ts";
import type { Notice, ReportedField } from "#lib/ingest/result.ts";
import { FileFormatError, LIMITS } from "./errors.ts";
import { type FileOptions, toTracking } from "./options.ts";
import type { Cell } from "./records.ts";

/** A key, and the value of one that names a custom field, as in `{"label": "Passport", "value": …}`. */
const NESTED_KEY =
  /"([^"\\]{1,100})"\s*:(?:(?<=(?:name|label|key|type|code|codeValue|field)"\s*:)\s*"([^"\\]{1,40})")?/gi;
/** The key of such a field's value. Without it, a `name` is that of a department or a person. */
const VALUE_KEY = /"(\w*value|val|number)"\s*:/i;
const [OPEN_LIST, OPEN_OBJECT] = [91, 123];

/** Applies a classification that comes from the column's values, if it is stricter. Returns true if it was. */
export function applyDetectedClassification(column: Column, classification: Classification): boolean {
  if (!isStricter(classification, toClassification(column))) return false;
  Object.assign(column, { pending: undefined, ...classification, isDetected: true });
  return true;
}

/** Lists the hidden fields. The messages omit the file name, so that a multi-file run can combine them. */
export function getPolicyNotices(fields: readonly ReportedField[] = []): Notice[] {
  const changeHint = "An admin can change this on the Fields page, or with `field set`.";
  const notices = [
    [
      "blocked-fields",
      "Blocked, and never stored",
      changeHint,
      fields.filter(({ policy, sensitivity }) => policy === "blocked" && sensitivity),
    ],
    [
      "restricted-fields",
      "Restricted to admins and those granted access",
      changeHint,
      fields.filter(({ policy, sensitivity }) => policy === "restricted" && sensitivity),
    ],
    [
      "pending-fields",
      "Pending review, and hidden from analysts",
      "Their history is stored. Approve them on the Fields page, or with `field approve`.",
      fields.filter(isPending),
    ],
  ] as const;
  return notices.flatMap(([code, description, hint, members]) => {
    const names = members.map(({ name }) => name);
    return names.length > 0
      ? { code, fields: names, message: `${description}: ${formatQuotedList(names)}. ${hint}` }
      : [];
  });
}

export class ColumnPolicies {
  private readonly options: FileOptions;
  private readonly fields: ReadonlyMap<string, Field>;
  private readonly nestedKeys = new Map<string, Classification>();
  private readonly ignored: ReadonlySet<string>;
  private readonly only?: ReadonlySet<string>;

  constructor(
    options: FileOptions,
    /** The collection's fields, with any policies that an admin has set. */
    fields: readonly Field[],
  ) {
    this.options = options;
    this.fields = new Map(fields.map((field) => [field.key, field]));
    const { ignore, only } = toTracking(options);
    this.ignored = new Set(ignore);
    this.only = only && new Set(only);
  }

  /** Returns the classification that the column's field will have after the import. */
  getClassification(column: Column): Classification {
    const { policy, sensitivity, pending } = predictClassification(column, this.fields.get(column.key));
    return {
      policy: policy !== "blocked" && this.isExcluded(column) ? "ignored" : policy,
      sensitivity,
      pending,
    };
  }

  /**
   * True if the column's values must be parsed. This includes an ignored field, which this import may remove
   * from the ignore list.
   */
  shouldParse(column: Column): boolean {
    return this.getClassification(column).policy !== "blocked" && !this.isExcluded(column);
  }

  /**
   * True if some viewers may not read the column. Such a column cannot be the id, because all viewers see
   * ids.
   */
  isSensitive(column: Column): boolean {
    const { policy, sensitivity, pending } = this.getClassification(column);
    return policy === "ignored" ? sensitivity !== undefined : policy !== "tracked" && !pending;
  }

  assertIdColumnsAllowed(parts: readonly Column[]): void {
    for (const column of parts) if (this.isSensitive(column)) this.rejectIdColumn(column.name);
  }

  /** Throws if an id value is a government id. `parts` follows the order of the `id` option. */
  assertIdValuesAllowed(parts: readonly (Cell | undefined)[]): void {
    for (let i = 0; i < parts.length; i++)
      if (isBlockedValue(parts[i]?.trim() ?? "")) this.rejectIdColumn(this.options.id?.[i] ?? "");
  }

  /** Keeps a rejected row's id out of storage and notices if it is a government id or a bank detail. */
  hideSensitiveId(row: RejectedRow): RejectedRow {
    return isBlockedValue(row.id) ? { ...row, id: "", otherIds: [row.id, ...(row.otherIds ?? [])] } : row;
  }

  private rejectIdColumn(name: string): void {
    if (this.options.allowId?.map(normalizeName).includes(normalizeName(name))) return;
    throw new FileFormatError(
      `cannot have "${name}" as its id: that column seems sensitive, and ids are stored and shown to everyone who may browse. Choose another, such as an employee number. If it is not sensitive, add --allow-id "${name}".`,
      { option: "allowId", choices: [name] },
    );
  }

  /**
   * Raises the policy of each nested-JSON column to that of its most sensitive key. Returns true if any
   * column changed.
   */
  classifyNestedKeys(
    { columns, indexes }: { columns: readonly Column[]; indexes: readonly number[] },
    cells: readonly Cell[],
  ): boolean {
    let changed = false;
    for (let i = 0; i < indexes.length; i++) {
      const cell = cells[indexes[i] as number];
      if (!cell) continue;
      const first = cell.charCodeAt(0);
      if (first !== OPEN_OBJECT && first !== OPEN_LIST) continue;
      const column = columns[i] as Column;
      const hasValueKey = VALUE_KEY.test(cell);
      for (const [, key = "", label] of cell.matchAll(NESTED_KEY)) {
        if (applyDetectedClassification(column, this.classifyKey(key))) changed = true;
        if (label && hasValueKey && applyDetectedClassification(column, this.classifyKey(label)))
          changed = true;
      }
    }
    return changed;
  }

  private isExcluded({ key }: Column): boolean {
    return this.ignored.has(key) || this.only?.has(key) === false;
  }

  private classifyKey(key: string): Classification {
    if (this.nestedKeys.size >= LIMITS.columns) this.nestedKeys.clear();
    return this.nestedKeys.getOrInsertComputed(key, () => getDefaultClassification({ names: [key] }));
  }
}
