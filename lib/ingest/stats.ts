import { type Field, isStored, PRESENCE } from "#lib/catalog/catalog.ts";
import type { CatalogDraft } from "#lib/catalog/catalog-draft.ts";
import { areEquivalentValues, getComparisonType, SpellingTracker } from "#lib/catalog/equivalence.ts";
import { formatQuotedList } from "#lib/errors.ts";
import {
  applyVersion,
  type EntityHistory,
  type EntityState,
  mergeVersions,
  type Version,
} from "#lib/storage/version.ts";
import type { RejectedRow } from "./batch.ts";
import { createEmptyCounts, type IngestResult, type Notice } from "./result.ts";
import type { VersionObserver } from "./revise-history.ts";

/** The maximum number of rows in a notice. The message gives the full count. */
export const MAX_NOTICE_ROWS = 1000;

/** Collects the counts and notices of one batch. */
export class IngestStats {
  readonly counts = createEmptyCounts();
  readonly notices: Notice[] = [];
  /** Change counts by field id, excluding new entities. */
  readonly changes: number[] = [];
  erasedRowCount = 0;
  private readonly draft: CatalogDraft;
  private readonly rejectedRows: RejectedRow[] = [];

  constructor(draft: CatalogDraft) {
    this.draft = draft;
  }

  readonly observeVersion: VersionObserver = (created, replaced, before, earlierVersions) => {
    if (replaced.origin === created.origin) this.countVersion(replaced, before, earlierVersions, -1);
    this.countVersion(created, before, earlierVersions, 1);
  };

  /**
   * Counts the difference that `written` makes to the versions of the imports `origins`. A row that precedes or
   * continues an earlier one of those imports thus corrects the counts of that one.
   */
  countRevision(history: EntityHistory, written: readonly Version[], origins: ReadonlySet<number>): void {
    const countVersions = (versions: readonly Version[], sign: 1 | -1): void => {
      const state = history.before.slice();
      const earlierVersions = history.earlierVersions?.slice() ?? [];
      for (const version of versions) {
        if (origins.has(version.origin)) this.countVersion(version, state, earlierVersions, sign);
        applyVersion(state, version);
        earlierVersions.push(version);
      }
    };
    countVersions(history.versions, -1);
    countVersions(mergeVersions(history, written).versions, 1);
  }

  rejectRow({ id, line, reason }: RejectedRow): void {
    this.counts.setAside++;
    if (this.rejectedRows.length < MAX_NOTICE_ROWS) this.rejectedRows.push({ id, line, reason });
  }

  buildResult(status: IngestResult["status"], label: string): IngestResult {
    const fields = this.draft
      .listReportedFields()
      .map(({ key, name, policy, sensitivity, pending }) => ({ key, name, policy, sensitivity, pending }));
    const { setAside, records } = this.counts;
    const notices = [...this.notices];
    if (setAside > 0) {
      notices.unshift({
        code: "set-aside",
        message: `${label}: ${setAside === 1 ? "1 row was" : `${setAside} rows were`} set aside.`,
        rows: this.rejectedRows.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)),
      });
    }
    if (this.erasedRowCount > 0) {
      const rows =
        this.erasedRowCount === 1
          ? "1 row of an erased person was"
          : `${this.erasedRowCount} rows of erased people were`;
      notices.push({ code: "erased-rows", message: `${label}: ${rows} skipped.` });
    }
    if (this.draft.fieldsWithDroppedValues.size > 0) {
      const names = formatQuotedList([...this.draft.fieldsWithDroppedValues].map(({ name }) => name));
      const message = `${label}: values of ${names} that look like social security numbers or IBANs were not stored.`;
      notices.push({ code: "stray-ssns", message });
    }
    if (status === "unchanged") {
      return {
        status,
        notices,
        counts: { ...createEmptyCounts(), records, setAside },
        changesByField: {},
        fields,
      };
    }
    const changed = this.draft.fields.filter(({ id }) => (this.changes[id] ?? 0) > 0);
    const changesByField = Object.fromEntries(changed.map(({ id, name }) => [name, this.changes[id] ?? 0]));
    return { status, notices, counts: this.counts, changesByField, fields };
  }

  private isChange(
    fieldId: number,
    oldValue: string,
    newValue: string,
    earlierVersions: readonly Version[],
  ): boolean {
    const field = this.draft.fields[fieldId - 1] as Field;
    if (!isStored(field)) return false;
    const type = getComparisonType(field);
    if (!oldValue || !newValue || !areEquivalentValues(type, oldValue, newValue)) return true;
    const tracker = new SpellingTracker(type);
    for (const { fields, cells } of earlierVersions)
      if (fields.includes(fieldId)) tracker.addValue(cells[fields.indexOf(fieldId)] as string);
    return tracker.addValue(newValue);
  }

  private countVersion(
    { fields, cells, stated }: Version,
    before: EntityState,
    earlierVersions: readonly Version[],
    sign: 1 | -1,
  ): void {
    const { counts, changes } = this;
    const known = before.length > 0;
    if (stated || fields.some((field) => field !== PRESENCE)) counts.versions += sign;
    for (let i = 0; i < fields.length; i++) {
      const field = fields[i] as number;
      const [old, cell] = [before[field] ?? "", cells[i]];
      if (old === cell) continue;
      if (field === PRESENCE) {
        counts[old ? "left" : known ? "returned" : "joined"] += sign;
      } else if (this.isChange(field, old, cell ?? "", earlierVersions)) {
        counts[old ? (cell ? "changed" : "removed") : "initial"] += sign;
        if (known) changes[field] = (changes[field] ?? 0) + sign;
      }
    }
  }
}
