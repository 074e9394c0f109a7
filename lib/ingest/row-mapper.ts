import { type Field, LISTED, PRESENCE } from "#lib/catalog/catalog.ts";
import type { CatalogDraft } from "#lib/catalog/catalog-draft.ts";
import type { EntityHistory, Version } from "#lib/storage/version.ts";
import type { Column, RejectedRow, Row } from "./batch.ts";

/** Ids are passed in query parameters and URLs. */
export const MAX_ID_LENGTH = 1000;

export type Cells = Pick<Version, "fields" | "cells" | "skipped">;

export const UNLISTED_CELLS: Cells = { fields: [PRESENCE], cells: [""], skipped: [] };
export const REJECTED_CELLS: Cells = { fields: [], cells: [], skipped: [PRESENCE] };

/** Trims `text` and replaces lone surrogates, which UTF-8 cannot encode. */
export function sanitizeText(text: string): string {
  return text.trim().toWellFormed();
}

/** Returns the row with a sanitized id, or a rejected row if the id is blank or too long. */
export function validateRowId<R extends Row | RejectedRow>(row: R): R | RejectedRow {
  const id = sanitizeText(row.id);
  if (id.length > MAX_ID_LENGTH) {
    return { id: "", line: row.line, reason: `the id is longer than ${MAX_ID_LENGTH} characters` };
  }
  if (id === "" && !("reason" in row)) return { id, line: row.line, reason: "the id is blank" };
  return id === row.id ? row : { ...row, id };
}

/** Converts rows to field ids and cells, omitting ignored and blocked fields. */
export class RowMapper {
  private readonly draft: CatalogDraft;
  private readonly open: boolean;
  private readonly mappings = new WeakMap<readonly Column[], (number | undefined)[]>();
  private readonly maskReference?: (value: string, field?: Field) => string;

  constructor(draft: CatalogDraft, open: boolean, maskReference?: (value: string, field?: Field) => string) {
    this.maskReference = maskReference;
    this.draft = draft;
    this.open = open;
  }

  /**
   * With `history`, an open row reports as empty only the absent fields that the entity ever had, which keeps the
   * cost independent of the collection's field count.
   */
  toCells({ columns, values }: Row, history?: EntityHistory): Cells {
    const mapping = this.getFieldIds(columns);
    // Allocated at their largest size, because growing them would triple the garbage of an import.
    const fields = new Array<number>(mapping.length + 1);
    const cells = new Array<string>(mapping.length + 1);
    const skipped: number[] = [];
    fields[0] = PRESENCE;
    cells[0] = LISTED;
    let cellCount = 1;
    for (let i = 0; i < mapping.length; i++) {
      const field = mapping[i];
      if (field === undefined) continue;
      const value = values[i] && sanitizeText(values[i] as string);
      if (value === null || (value && this.draft.dropsValue(field, value))) {
        skipped.push(field);
      } else {
        fields[cellCount] = field;
        cells[cellCount++] = value ? this.maskValue(value, field) : "";
      }
    }
    fields.length = cellCount;
    cells.length = cellCount;
    if (this.open) this.addAbsentFields(fields, cells, skipped, history);
    return { fields, cells, skipped: skipped.sort((a, b) => a - b) };
  }

  /** Without `fieldId`, `value` is the author of a change. */
  maskValue(value: string, fieldId?: number): string {
    return value && this.maskReference
      ? this.maskReference(value, fieldId ? this.draft.fields[fieldId - 1] : undefined)
      : value;
  }

  private addAbsentFields(
    fields: number[],
    cells: string[],
    skipped: readonly number[],
    history?: EntityHistory,
  ): void {
    const allFields = this.draft.fields;
    if (fields.length + skipped.length > allFields.length) return;
    const candidates = history
      ? [...Object.keys(history.before).map(Number), ...history.versions.flatMap((version) => version.fields)]
      : allFields.map(({ id }) => id);
    if (candidates.length === 0) return;
    const isPresent = new Uint8Array(allFields.length + 1);
    for (const field of [...fields, ...skipped]) isPresent[field] = 1;
    for (const field of candidates) {
      if (isPresent[field] || !this.draft.storesField(allFields[field - 1] as Field)) continue;
      isPresent[field] = 1;
      fields.push(field);
      cells.push("");
    }
  }

  /**
   * Registers `columns` and returns the field id of each stored one. For duplicate keys, the first column is
   * used.
   */
  getFieldIds(columns: readonly Column[]): (number | undefined)[] {
    let mapping = this.mappings.get(columns);
    if (!mapping) {
      const seen = new Set<Field>();
      mapping = columns.map((column) => {
        const field = this.draft.resolveField(column);
        const isUsed = this.draft.storesField(field) && !seen.has(field);
        seen.add(field);
        return isUsed ? field.id : undefined;
      });
      this.mappings.set(columns, mapping);
    }
    return mapping;
  }
}
