import { isDeepStrictEqual } from "node:util";
import type { Layout } from "#lib/catalog/catalog.ts";
import { assertNoMergedFieldConflict } from "#lib/catalog/fields.ts";
import type { Write } from "#lib/storage/collection.ts";
import { buildCoverage } from "#lib/storage/import-timeline.ts";
import { compareNumbers } from "#lib/storage/scope.ts";
import type { SnapshotBatch } from "./batch.ts";
import { readCachedRows } from "./cached-rows.ts";
import { assertSnapshotOrder } from "./date-order.ts";
import { realignMisorderedDate } from "./dated-rows.ts";
import { inheritPoliciesByValue } from "./inherited-policies.ts";
import { resolveSnapshotTime } from "./move-snapshots.ts";
import type { IngestResult } from "./result.ts";
import { hashRow } from "./row-hash-cache.ts";
import { type IngestOptions, IngestSession } from "./session.ts";
import {
  checkBulkChanges,
  checkFutureDate,
  checkUnreportedColumns,
  getHoldReason,
} from "./snapshot-checks.ts";
import { getSnapshotEntities, type SnapshotEntities } from "./snapshot-entities.ts";
import { SnapshotWriter } from "./snapshot-writer.ts";
import { storeStatedValueConflicts } from "./stated-value-conflicts.ts";

export async function ingestSnapshot(
  write: Write,
  batch: SnapshotBatch,
  options: IngestOptions,
  cacheFile?: string,
): Promise<IngestResult> {
  const { state } = write;
  const { label, open = false } = batch;
  const takenLive = batch.at === "now";
  const givenTime = batch.at === "now" ? write.id : batch.at;
  if (batch.timeZone && !takenLive)
    assertSnapshotOrder({ at: givenTime, label }, state.snapshots, batch.timeZone);
  const at = await resolveSnapshotTime(write, givenTime);
  const getLayout = (snapshot?: { layout: number }) => snapshot && state.catalog.layouts[snapshot.layout];
  const replaced = state.snapshots.find((snapshot) => snapshot.at === at);
  const existing = getLayout(replaced);
  const previous = getLayout(state.snapshots.findLast((snapshot) => snapshot.at < at));

  const session = new IngestSession(write, batch, options);
  const { draft, stats, versions } = session;
  const declared = draft.buildLayout(open);
  versions.timeline.setSnapshot(at, buildCoverage(write.id, declared));

  const salt = hashRow(
    JSON.stringify([
      batch.salt,
      open || batch.columns.map(({ key }) => key),
      batch.tracking,
      options.maskKey,
    ]),
  );
  const cachedRows = existing && batch.replace ? undefined : await readCachedRows(write, cacheFile, at, salt);
  const laterRows = cachedRows && cachedRows.at > at ? cachedRows : undefined;
  const listed: SnapshotEntities =
    cachedRows && !laterRows
      ? { before: cachedRows.rowHashes.entities, stored: new Uint32Array() }
      : await getSnapshotEntities(write, at);
  const rows = new SnapshotWriter(session, batch, at, existing !== undefined && !batch.replace);
  using caches = new DisposableStack();
  for (const cache of [cachedRows?.rowHashes, rows.rowHashes]) caches.use(cache);
  await rows.writeRows(cachedRows);
  await rows.writeMissingEntities([listed.before, listed.stored]);

  const inheritedLayout = getLayout(state.snapshots.find((snapshot) => snapshot.at === cachedRows?.at));
  if (open && rows.hasSkippedRows && inheritedLayout) draft.inheritLayout(inheritedLayout);
  const layout = draft.buildLayout(open);
  assertNoMergedFieldConflict(draft.fields, layout, label);
  if (existing && !hasSameColumns(existing, layout, batch.replace)) rows.recordDifference();
  if (existing && !rows.differs && !batch.isRestored) {
    await session.commit();
    return stats.buildResult("unchanged", label);
  }

  stats.notices.push(
    ...checkFutureDate(label, at, write.id),
    ...checkUnreportedColumns(label, draft.fields, layout, previous),
    ...checkBulkChanges(label, draft.fields, stats.changes, stats.counts, previous),
  );
  const snapshotInfo = {
    at,
    ...(at !== givenTime && { date: givenTime }),
    label,
    takenLive,
    layout: 0,
    records: stats.counts.records,
    optionChanges: batch.optionChanges,
  };
  stats.notices.push(
    ...(await inheritPoliciesByValue(write, draft, { type: "snapshot", ...snapshotInfo }, open)),
  );
  snapshotInfo.layout = draft.registerLayout(draft.buildLayout(open));
  const reason =
    batch.getHoldReason?.() ??
    (batch.accept
      ? undefined
      : getHoldReason(stats.counts, previous ? listed.before.length : Infinity, batch.minLeaversToHold));
  if (reason) {
    const held = {
      reason,
      isInvalid: batch.isInvalid,
      write: write.id,
      basis: state.head,
      tracking: draft.newTracking,
    };
    await write.commitHidden({
      catalog: draft.buildHeldCatalog(),
      event: { type: "held", ...snapshotInfo, ...held },
    });
    stats.notices.push({
      code: "held",
      message: `${label} is held for review: ${reason}. Nothing has changed.`,
    });
    return stats.buildResult("held", label);
  }

  await session.storeStatedValues();
  if (state.catalog.hasStatements || stats.counts.statements > 0)
    await storeStatedValueConflicts(write, versions, at);
  await realignMisorderedDate(write, versions, at);
  const hasMovedRows = await session.ids.regroup();
  await session.commit({ type: "snapshot", ...snapshotInfo, isRestored: batch.isRestored });
  // The snapshot is already committed, so a failure to write the cache is ignored.
  // After a back-dated snapshot it keeps the later one's rows, because the next import is most likely later still.
  const { rowHashes, at: cachedAt } = laterRows ?? { rowHashes: rows.rowHashes, at };
  if (cacheFile && !hasMovedRows)
    await rowHashes.writeFile(cacheFile, { commit: write.id, at: cachedAt, salt }).catch(() => undefined);
  return { ...stats.buildResult("committed", label), replacedLabel: replaced?.label };
}

/**
 * Compares the columns of two layouts. Policy differences count only if `comparePolicies` is true, as for
 * `--replace`.
 */
function hasSameColumns(a: Layout, b: Layout, comparePolicies = false): boolean {
  const listColumns = ({ fields, excluded, open }: Layout): number[] => {
    if (open) return comparePolicies ? excluded : [];
    return comparePolicies ? fields : [...fields, ...excluded].sort(compareNumbers);
  };
  return a.open === b.open && isDeepStrictEqual(listColumns(a), listColumns(b));
}
