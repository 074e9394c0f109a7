import { isDeepStrictEqual } from "node:util";
import type { Layout } from "#lib/catalog/catalog.ts";
import { assertNoMergedFieldConflict } from "#lib/catalog/fields.ts";
import { MIN_TIME } from "#lib/clickhouse/query.ts";
import { buildCoverage, type ImportCoverage } from "#lib/storage/import-timeline.ts";
import type { CommitEvent, DatedFile } from "#lib/storage/state.ts";
import type { EntityHistory, Version } from "#lib/storage/version.ts";
import { DAY_MS, toLocalTime } from "#lib/time.ts";
import type { DatedRow } from "./align-rows.ts";
import type { DatedBatch, TimedRow } from "./batch.ts";
import {
  type ConflictHandler,
  listDatedRows,
  realignDatedRows,
  reviseDatedRows,
  toDatedRow,
} from "./dated-rows.ts";
import { LoadedRowChecks } from "./loaded-row-checks.ts";
import { dropMissingRows, type WithdrawalRules } from "./missing-rows.ts";
import { moveSnapshots } from "./move-snapshots.ts";
import { isPeriodEnd, type Period } from "./period-ends.ts";
import { RepeatedRows } from "./repeated-rows.ts";
import { dropReplacedRows } from "./replaced-rows.ts";
import { ImportConflictError } from "./result.ts";
import type { IngestSession } from "./session.ts";

/** Stores the versions of a file of dated rows. */
export class DatedRowWriter {
  private readonly session: IngestSession;
  private readonly batch: DatedBatch;
  private readonly coverage: ImportCoverage;
  private readonly repeatedRows: RepeatedRows;
  /** By entity and time: the line of a row that disagrees with a stored one. A later chunk may resolve that. */
  private readonly conflictLines = new Map<number, Map<number, number | undefined>>();
  private readonly checks: LoadedRowChecks;
  /** The commit ids of this import and of the earlier ones of its run, whose counts add up to the run's. */
  private readonly runOrigins: ReadonlySet<number>;
  private hasEnds = false;
  /** Includes the deletions for end dates, so that files that differ only in those are no exact repeats. */
  private rowCount = 0;
  private at = Infinity;
  private until = -Infinity;
  private utcOffsetMs?: number;

  constructor(session: IngestSession, batch: DatedBatch) {
    this.session = session;
    this.batch = batch;
    const { write, draft, versions } = session;
    const { catalog, datedFiles, undoneDatedFiles } = write.state;
    const layout = draft.buildLayout(batch.open ?? false);
    const { label, replace, isLatest } = batch;
    const withdraws = isLatest ? "none" : undefined;
    this.coverage = { ...buildCoverage(write.id, layout), hasOnlyOffsets: true, label, replace, withdraws };
    versions.timeline.addDatedFile(this.coverage);
    versions.timeline.timeZone = batch.timeZone ?? "UTC";
    const listColumns = ({ open, fields, excluded }: Layout) => [open, new Set(open ? excluded : fields)];
    const hasSameColumns = (file: DatedFile): boolean =>
      isDeepStrictEqual(listColumns(catalog.layouts[file.layout] as Layout), listColumns(layout));
    const candidates = batch.replace ? [] : [...datedFiles, ...undoneDatedFiles].filter(hasSameColumns);
    this.repeatedRows = new RepeatedRows(write.id, candidates);
    this.checks = new LoadedRowChecks(session, batch);
    const runFiles = datedFiles.filter(({ run }) => run === write.job.id);
    this.runOrigins = new Set([write.id, ...runFiles.map(({ commit }) => commit)]);
  }

  /** Call it for each row before `buildVersions`. */
  inspectRow({ at = 0, hasOffset, sequence, endAt }: TimedRow): void {
    this.rowCount++;
    this.hasEnds ||= endAt !== undefined;
    if (!hasOffset) this.coverage.hasOnlyOffsets = false;
    if (sequence !== undefined) this.coverage.isSequenced = true;
    this.at = Math.min(this.at, at);
    this.until = Math.max(this.until, at);
  }

  /** `history` must start two days before the earliest of `reports`. A report's `seq` is its sequence. */
  buildVersions(
    entity: number,
    history: EntityHistory,
    reports: readonly (Version & { line?: number } & Period)[],
  ): Version[] {
    const { versions, ids, write } = this.session;
    const { timeline } = versions;
    const days = new Set(history.versions.length > 0 ? reports.map(({ at }) => this.getNearestDay(at)) : []);
    const fields = new Set<number>();
    if (days.size > 0) for (const report of reports) for (const field of report.fields) fields.add(field);
    // An end that this import continues or contradicts can be on the day before a row, or on any later day.
    const hasEnds = days.size > 0 && (history.versions.some(isPeriodEnd) || reports.some(isPeriodEnd));
    const firstDay = hasEnds ? days.values().reduce((a, b) => Math.min(a, b)) - 1 : Infinity;
    const stored = listDatedRows(history, timeline, fields, ({ at }) => {
      const day = this.getNearestDay(at);
      return day >= firstDay || days.has(day);
    });
    this.checks.inspectChunk(entity, history, stored, reports);
    const newRows = this.repeatedRows.removeRepeats(
      entity,
      stored,
      reports.map((report) => toDatedRow(report, timeline, report.seq)),
    );
    if (newRows.length === 0) return [];
    const rows = [...stored, ...newRows];
    const onConflict = (slotRows: readonly DatedRow[]): void => {
      const row = slotRows.findLast(({ version }) => version.origin === write.id);
      if (row)
        this.conflictLines
          .getOrInsertComputed(entity, () => new Map())
          .getOrInsert(row.time, reports.find((report) => report === row.version)?.line);
    };
    // Which rows of an id group are one person's is known only after regrouping.
    const keptRows = ids.isClaimed(entity) ? rows : dropReplacedRows(rows, timeline);
    return this.reviseRows(history, stored, keptRows, onConflict);
  }

  /** Completes the import and returns its event, or undefined if it is empty or repeats a loaded file exactly. */
  async finish(): Promise<CommitEvent | undefined> {
    const { write, draft, versions, ids } = this.session;
    const { label, optionChanges, timeZone, open = false, replace = false } = this.batch;
    const records = this.rowCount;
    const { replacesEnds, withdraws } = await this.withdrawMissingRows();
    this.checks.assertLatestAgrees(this.conflictLines.keys());
    await this.checks.addNotices();
    const repeatedImports = this.repeatedRows.listRepeatedImports();
    const isExactRepeat = (file: DatedFile): boolean =>
      file.records === records &&
      [...(file.repeatedImports ?? []), ...(file.storedRowCount === 0 ? [] : [file.commit])].every((origin) =>
        repeatedImports.includes(origin),
      );
    if (!versions.hasWritten && (records === 0 || write.state.datedFiles.some(isExactRepeat)))
      return undefined;
    // Regrouping must see that one import lists two ids of a group.
    await this.repeatedRows.storeCopies(versions, new Set(repeatedImports), (entity) =>
      ids.hasOtherGroupId(entity),
    );
    const { storedRowCount } = this.repeatedRows;

    const layout = draft.buildLayout(open);
    assertNoMergedFieldConflict(draft.fields, layout, label);
    const onConflict = (rows: readonly DatedRow[]): void => {
      const time = rows.find(({ version }) => version.origin === write.id)?.time;
      if (time === undefined) return;
      const line = this.conflictLines
        .values()
        .find((lines) => lines.has(time))
        ?.get(time);
      throw new ImportConflictError(
        `${label}${line ? `, line ${line},` : ""} differs from the row already loaded for the same id and time. Use --replace to overwrite such rows.`,
      );
    };
    await ids.regroup(onConflict);
    await realignDatedRows(versions, this.conflictLines.keys(), onConflict);
    const movedSnapshots = await moveSnapshots(write, versions);
    const { hasOnlyOffsets, isSequenced } = this.coverage;
    // biome-ignore format: reads as a row
    return {
      type: "dated", at: this.at, until: this.until, label, layout: draft.registerLayout(layout), records, optionChanges,
      timeZone, hasOnlyOffsets, isSequenced, replace, storedRowCount, repeatedImports, movedSnapshots,
      replacesEnds, withdraws,
    };
  }

  /** Runs after the last chunk, because an entity's rows may be anywhere in the file. Only `replace` writes. */
  private async withdrawMissingRows(): Promise<WithdrawalRules> {
    const { write, versions } = this.session;
    const { label, replace, isLatest } = this.batch;
    const file: WithdrawalRules = {
      commit: write.id,
      label,
      replacesEnds: this.hasEnds && (replace || isLatest),
    };
    const { suspectEntities } = this.checks;
    const getRules = (entity: number) => ({ ...file, ...suspectEntities.get(entity) });
    if (isLatest) {
      await versions.update(suspectEntities.keys(), MIN_TIME, (entity, history) => {
        const stored = listDatedRows(history, versions.timeline);
        const rows = [...stored, ...this.repeatedRows.listRepeats(entity, stored)];
        this.checks.inspectAllRows(entity, rows, getRules(entity), this.conflictLines.get(entity));
        return [];
      });
      file.withdraws = await this.checks.resolveWithdrawals();
    }
    if (replace)
      await versions.update(suspectEntities.keys(), MIN_TIME, (entity, history) => {
        const stored = listDatedRows(history, versions.timeline);
        return this.reviseRows(history, stored, dropMissingRows(stored, getRules(entity), versions.timeline));
      });
    return file;
  }

  private reviseRows(
    history: EntityHistory,
    stored: readonly DatedRow[],
    rows: readonly DatedRow[],
    onConflict?: ConflictHandler,
  ): Version[] {
    const { versions, stats } = this.session;
    const written = reviseDatedRows(history, stored, rows, versions.timeline, onConflict);
    stats.countRevision(history, written, this.runOrigins);
    return written;
  }

  /** A date has the same result as every time that can sort on the wrong side of it. */
  private getNearestDay(at: number): number {
    this.utcOffsetMs ??= toLocalTime(at + 1, this.session.versions.timeline.timeZone) - at;
    return Math.round((at + this.utcOffsetMs / 2) / DAY_MS);
  }
}
