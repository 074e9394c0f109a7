import { FieldtrailError } from "#lib/errors.ts";
import { compareNumbers } from "#lib/storage/scope.ts";
import { type EntityHistory, isDatedRow, isRejected, type Version } from "#lib/storage/version.ts";
import { formatIsoTime } from "#lib/time.ts";
import type { DatedRow } from "./align-rows.ts";
import type { DatedBatch } from "./batch.ts";
import { getIdsByEntity } from "./id-groups.ts";
import { isWithdrawn, listMissingRows, type MissingRows, type WithdrawalRules } from "./missing-rows.ts";
import { isPeriodEnd, listContradictedEnds, type Period } from "./period-ends.ts";
import { ImportConflictError } from "./result.ts";
import type { IngestSession } from "./session.ts";
import { isAnomalous } from "./snapshot-checks.ts";
import { MAX_NOTICE_ROWS } from "./stats.ts";
import { listOrigins, selectEntitiesByOrigin } from "./undo-dated-rows.ts";

/** Finds the loaded rows and end dates that a file of dated rows lacks or contradicts, and reports them. */
export class LoadedRowChecks {
  /** The entities that `inspectAllRows` must see, because the file's rows so far lack something that is loaded. */
  readonly suspectEntities = new Map<number, Pick<WithdrawalRules, "previousTimes">>();
  private readonly session: IngestSession;
  private readonly batch: DatedBatch;
  /** The entities of the file that have loaded rows, and those of them that have left by an end date. */
  private readonly loadedEntities = new Set<number>();
  private readonly loadedLeavers = new Set<number>();
  /** The entities whose loaded end date the file clears or postpones. */
  private readonly entitiesWithOtherEnd = new Set<number>();
  private readonly entitiesWithWithdrawnRows = new Set<number>();
  private readonly entitiesWithMissingRows = new Set<number>();
  private readonly entitiesByLevel = new Map<MissingRows["level"], Set<number>>();
  /** By loaded entity: the times of the file's rows so far. */
  private readonly rowTimes = new Map<number, number[]>();

  constructor(session: IngestSession, batch: DatedBatch) {
    this.session = session;
    this.batch = batch;
  }

  /** `stored` has the rows of `history` that are near one chunk's `reports`. */
  inspectChunk(
    entity: number,
    history: EntityHistory,
    stored: readonly DatedRow[],
    reports: readonly (Version & Period)[],
  ): void {
    if (stored.length > 0) this.loadedEntities.add(entity);
    const ends = stored.filter(
      ({ version }) => isPeriodEnd(version) && version.origin !== this.session.write.id,
    );
    if (ends.some(({ version }) => !isRejected(version))) this.loadedLeavers.add(entity);
    // A continued end has no effect, so it only needs to be replaced.
    const isOtherEnd = (row: DatedRow) =>
      ends.includes(row) && (this.batch.replace || !isRejected(row.version));
    if (ends.length > 0 && listContradictedEnds(stored, reports).some(isOtherEnd))
      this.entitiesWithOtherEnd.add(entity);
    const loaded = this.batch.isLatest ? this.listLoadedVersions(history) : [];
    if (
      this.lacksVersions(entity, loaded, reports) ||
      (this.batch.replace && this.entitiesWithOtherEnd.has(entity))
    )
      this.suspectEntities.getOrInsert(entity, { previousTimes: loaded.map(({ at }) => at) });
    else this.suspectEntities.delete(entity);
  }

  /** `rows` has the entity's loaded rows, and all its rows in `file`. They disagree at the keys of `conflicts`. */
  inspectAllRows(
    entity: number,
    rows: readonly DatedRow[],
    file: WithdrawalRules,
    conflicts?: ReadonlyMap<number, number | undefined>,
  ): void {
    for (const missing of listMissingRows(rows, file, this.session.versions.timeline)) {
      const { time, sequence } = missing.rows[0] as DatedRow;
      if (conflicts?.has(time) && sequence === undefined && !this.batch.accept)
        throw new FieldtrailError(
          "input",
          `${file.label} has fewer rows for an id on ${formatIsoTime(time)} than are loaded, and other values, so it is unclear which row it corrects. None of its rows were stored. If it is right and complete, run \`sync --accept\`.`,
        );
      this.entitiesByLevel.getOrInsertComputed(missing.level, () => new Set()).add(entity);
      if (missing.level) this.loadedEntities.add(entity);
    }
  }

  /** Returns the `withdraws` level of the source's latest export. Call it once, after `inspectAllRows`. */
  async resolveWithdrawals(): Promise<WithdrawalRules["withdraws"]> {
    // A row that was set aside would count as deleted.
    const isAccepted = this.batch.accept && this.session.stats.counts.setAside === 0;
    const withdraws = isAccepted ? "missing" : (await this.lacksOnlyMovedRows()) ? "moved" : "none";
    for (const [level, entities] of this.entitiesByLevel) {
      const target = isWithdrawn(level, withdraws)
        ? this.entitiesWithWithdrawnRows
        : this.entitiesWithMissingRows;
      if (level) for (const entity of entities) target.add(entity);
    }
    return withdraws;
  }

  /** Throws if the source's latest export differs from the loaded rows, and may not replace them. */
  assertLatestAgrees(entitiesWithConflicts: Iterable<number>): void {
    const { label, isLatest, replace, accept } = this.batch;
    if (!isLatest || replace) return;
    const contradictedCount = new Set(entitiesWithConflicts).union(this.entitiesWithWithdrawnRows).size;
    const isMostlyContradicted =
      isAnomalous(contradictedCount, this.loadedEntities.size) ||
      isAnomalous(this.entitiesWithOtherEnd.size, this.loadedLeavers.size);
    if (isMostlyContradicted && !accept)
      throw new FieldtrailError(
        "input",
        `${label} contradicts the loaded rows or end dates of over a third of its records, so it may lack values. None of its rows were stored. If it is right and complete, run \`sync --accept\`.`,
      );
    if (this.entitiesWithOtherEnd.size + this.entitiesWithWithdrawnRows.size > 0)
      throw new ImportConflictError(`${label} withdraws a loaded row or end date.`);
  }

  async addNotices(): Promise<void> {
    const { label, replace } = this.batch;
    const { stats, write } = this.session;
    const addNotice = async (code: string, entities: Set<number>, reason: string, message: string) => {
      if (entities.size === 0) return;
      const ids = await getIdsByEntity(write, entities.values().take(MAX_NOTICE_ROWS));
      stats.notices.push({ code, message, rows: [...ids.values()].map((id) => ({ id, reason })) });
    };
    const {
      entitiesWithOtherEnd: otherEnds,
      entitiesWithWithdrawnRows: withdrawn,
      entitiesWithMissingRows: missing,
    } = this;
    if (!replace)
      await addNotice(
        "other-end-dates",
        otherEnds,
        "an earlier end date is loaded",
        `${label} clears or postpones the end date of ${otherEnds.size} of its records. The loaded end dates still apply, because an older export would look the same. If it is the newer export, import it again with --replace.`,
      );
    await addNotice(
      "withdrawn-rows",
      withdrawn,
      "a loaded row was withdrawn",
      `${label} has moved or deleted rows of ${withdrawn.size} of its records. Their history was corrected.`,
    );
    await addNotice(
      "missing-rows",
      missing,
      "a loaded row is missing",
      `${label} lacks loaded rows of ${missing.size} of its records. Those rows still apply, because a partial export would look the same. If the source deleted or moved them, ${stats.counts.setAside > 0 ? "correct the rows that were set aside, and " : ""}run \`sync --accept\`.`,
    );
  }

  /** In an export that lacks any other row or id, a new row with the values of a missing one may be a return to them. */
  private async lacksOnlyMovedRows(): Promise<boolean> {
    if (this.entitiesByLevel.keys().some((level) => level !== "moved")) return false;
    const { db, scope, state } = this.session.write;
    const origins = state.datedFiles.filter(({ label }) => label === this.batch.label).flatMap(listOrigins);
    const [{ entities = [] } = {}] = await db.select(selectEntitiesByOrigin, { ...scope, origins });
    return entities.every((entity) => this.rowTimes.has(entity));
  }

  private listLoadedVersions({ earlierVersions = [], versions }: EntityHistory): Version[] {
    return [...earlierVersions, ...versions].filter(
      (version) => isDatedRow(version) && !isPeriodEnd(version) && version.origin !== this.session.write.id,
    );
  }

  /** A quick test by time alone, so it may return true for rows that `listMissingRows` omits. */
  private lacksVersions(entity: number, loaded: readonly Version[], reports: readonly Version[]): boolean {
    if (loaded.length === 0) return false;
    const newTimes = reports.filter((report) => !isPeriodEnd(report)).map(({ at }) => at);
    const times = newTimes.concat(this.rowTimes.get(entity) ?? []).sort(compareNumbers);
    this.rowTimes.set(entity, times);
    const nextIndexes = new Map<number, number>();
    return loaded.some(({ at, origin }) => {
      const index = times.indexOf(at, nextIndexes.get(origin));
      nextIndexes.set(origin, index + 1);
      return index < 0;
    });
  }
}
