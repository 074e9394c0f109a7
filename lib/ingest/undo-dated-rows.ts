/** Withdraws the rows of one import of dated rows, and restores those that it replaced. */

import { z } from "zod";
import { type EntityMerge, PRESENCE } from "#lib/catalog/catalog.ts";
import { defineQuery, MIN_TIME, uncheckedArray } from "#lib/clickhouse/query.ts";
import type { Write } from "#lib/storage/collection.ts";
import { loadPastState } from "#lib/storage/commits.ts";
import type { ImportTimeline } from "#lib/storage/import-timeline.ts";
import { chunkEntityKeys, commitScope } from "#lib/storage/scope.ts";
import type { DatedFile } from "#lib/storage/state.ts";
import {
  EMPTY_HISTORY,
  type EntityHistory,
  getCell,
  isDatedRow,
  type Version,
} from "#lib/storage/version.ts";
import { loadAllHistories, type VersionStore } from "#lib/storage/version-store.ts";
import type { DatedRow } from "./align-rows.ts";
import { listDatedRows, reviseDatedRows } from "./dated-rows.ts";
import { findIdGroups, getIdsByEntity, type IdGroup, listSources } from "./id-groups.ts";
import { dropMissingRows } from "./missing-rows.ts";
import { isPeriodEnd } from "./period-ends.ts";
import { getRowKey } from "./repeated-rows.ts";
import { dropReplacedRows } from "./replaced-rows.ts";

export const selectEntitiesByOrigin = defineQuery("ingest/entities-by-origin", {
  params: commitScope.extend({ origins: z.array(z.int()) }),
  row: z.object({ entities: uncheckedArray<number>() }),
});

type MemberRows = [member: number, rows: DatedRow[]];

export const listOrigins = ({ commit, repeatedImports = [] }: DatedFile): number[] => [
  commit,
  ...repeatedImports,
];

/**
 * `write.state` must already list `file` as undone. Returns the entities whose rows it may have changed, and the merges
 * under which their restored rows were stored.
 */
export async function withdrawDatedRows(
  write: Write,
  versions: VersionStore,
  file: DatedFile,
): Promise<{ entities: number[]; pastMerges: EntityMerge[] }> {
  const { db, scope, state } = write;
  const { timeline } = versions;
  const liveOrigins = new Set(state.datedFiles.flatMap(listOrigins));
  const isLive = ({ origin }: { origin: number }): boolean => liveOrigins.has(origin);
  // A replaced row is still stored as of the commit before the import that replaced it.
  const replacedWatermarks = state.undoneDatedFiles
    .filter(({ commit, replace = true }) => replace && liveOrigins.values().some((origin) => origin < commit))
    .map(({ commit }) => commit - 1);
  // The first later replacement's copies of the rows of `file` were dropped by the next, and now take their place.
  const copyWatermarks = state.datedFiles
    .filter(({ commit, replace }) => replace && commit > file.commit)
    .slice(1, 3)
    .map(({ commit }) => commit - 1);
  const watermarks = [...replacedWatermarks, ...copyWatermarks];
  // The rows that `file` only repeats matter if another import inherits them, or if they kept others from returning.
  const origins = listOrigins(file).filter(
    (origin) => replacedWatermarks.length > 0 || !state.datedFiles.some(({ commit }) => commit === origin),
  );
  const [{ entities = [] } = {}] = await db.select(selectEntitiesByOrigin, { ...scope, origins });
  const pastMerges: EntityMerge[] = [];
  for (const watermark of timeline.sourceIdField ? watermarks : []) {
    const { catalog } = await loadPastState(db, scope.collection, watermark, state.catalog);
    pastMerges.push(...(catalog.entityMerges ?? []));
  }
  const merges = [...(state.catalog.entityMerges ?? []), ...pastMerges];

  for (const { entities: chunk } of chunkEntityKeys(entities)) {
    const groups =
      watermarks.length > 0 && timeline.sourceIdField !== undefined
        ? await findIdGroups(write, (await getIdsByEntity(write, chunk)).values(), merges)
        : new Map<number, IdGroup>();
    const listMembers = (key: number): number[] => groups.get(key)?.map(({ entity }) => entity) ?? [key];
    const members = [...new Set(chunk.flatMap(listMembers))];
    const groupHistories = await loadAllHistories(
      db,
      scope,
      members.filter((entity) => groups.has(entity)),
    );
    const pastHistories: Map<number, EntityHistory>[] = [];
    for (const watermark of watermarks)
      pastHistories.push(await loadAllHistories(db, { ...scope, watermark, pending: [] }, members));

    await versions.update(members, MIN_TIME, (entity, history) => {
      const fields = new Set(
        [history, ...pastHistories.map((past) => past.get(entity) ?? EMPTY_HISTORY)].flatMap(({ versions }) =>
          versions.flatMap((version) => version.fields),
        ),
      );
      const stored = listDatedRows(history, timeline, fields);
      const getHistory = (member: number) => (member === entity ? history : groupHistories.get(member));
      const withdrawnTimes = new Set(
        listMembers(entity).flatMap(
          (member) =>
            getHistory(member)
              ?.versions.filter((version) => isDatedRow(version) && !isLive(version))
              .map(({ at }) => at) ?? [],
        ),
      );
      const isCopy = (version: Version): boolean =>
        isLive(version) && version.origin > file.commit && withdrawnTimes.has(version.at);
      const currentCopies = listMembers(entity).map((member): MemberRows => {
        const rows =
          member === entity ? stored : listDatedRows(getHistory(member) ?? EMPTY_HISTORY, timeline, fields);
        return [member, rows.filter(({ version }) => isLive(version))];
      });
      const pastCopies = pastHistories.flatMap((histories, index) =>
        listMembers(entity).map((member): MemberRows => {
          const isIncluded = index < replacedWatermarks.length ? isLive : isCopy;
          const rows = listDatedRows(histories.get(member) ?? EMPTY_HISTORY, timeline, fields, isIncluded);
          return [member, rows.map((row) => ({ ...row, isRestored: true }))];
        }),
      );
      const copies = [...currentCopies, ...pastCopies];
      let rows: readonly DatedRow[] = selectFullestRows(entity, copies, groups.get(entity), timeline);
      // Which rows of an id group are one person's is known only after regrouping.
      rows = dropReplacedRows(rows, timeline, (row) => row.isRestored || !groups.has(entity));
      // An end date may have remained only because a row that is now withdrawn preceded it.
      const times = new Set(rows.map(({ time }) => time));
      const hasVacatedTime = stored.some(({ time }) => !times.has(time));
      for (const later of state.datedFiles) {
        const isCandidate = (row: DatedRow) =>
          row.isRestored || (hasVacatedTime && later.replace && isPeriodEnd(row.version));
        if ((later.withdraws || later.replacesEnds) && rows.some(isCandidate))
          rows = dropMissingRows(rows, later, timeline, isCandidate);
      }
      return reviseDatedRows(history, stored, rows, timeline);
    });
  }
  return { entities, pastMerges };
}

/**
 * Of the `copies` of each row in the members of a group, selects the first with the most fields, and returns those
 * that `entity` must store. The current copies must come first.
 */
function selectFullestRows(
  entity: number,
  copies: readonly MemberRows[],
  group: IdGroup | undefined,
  { sourceIdField = -1 }: ImportTimeline,
): DatedRow[] {
  const selected = new Map<string, { rows: DatedRow[]; skippedCount: number }>();
  /** By the entity of a source id: the member that stores its rows. */
  const holders = new Map<number, number>();
  for (const [member, memberRows] of copies) {
    // A row may have moved to another member since, so it is identified by the id that it arrived with.
    const groupMember = group?.find((other) => other.entity === member);
    const sourceIds = memberRows.map(({ version }) => ({
      origin: version.origin,
      sourceId: getCell(version, sourceIdField),
    }));
    const sources = group && groupMember && listSources(sourceIds, group, groupMember);
    const rowsBySource = Map.groupBy(memberRows, (_, index) => sources?.[index]);
    for (const [source, sourceRows] of rowsBySource) {
      const holder = holders.getOrInsert(source?.entity ?? member, member);
      const getKey = (row: DatedRow): string => `${source?.entity} ${row.version.origin} ${getRowKey(row)}`;
      for (const [key, rows] of Map.groupBy(sourceRows, getKey)) {
        const skippedCount = rows.flatMap(({ version }) =>
          isPeriodEnd(version) ? [] : version.skipped,
        ).length;
        if (skippedCount >= (selected.get(key)?.skippedCount ?? Infinity)) continue;
        const id = source?.entity === entity ? "" : source?.id;
        const ownRows = rows.filter(({ isRestored }) => (isRestored ? holder : member) === entity);
        selected.set(key, {
          rows: member === entity ? ownRows : ownRows.map((row) => setSourceId(row, sourceIdField, id ?? "")),
          skippedCount,
        });
      }
    }
  }
  return [...selected.values()].flatMap(({ rows }) => rows);
}

function setSourceId(row: DatedRow, sourceIdField: number, id: string): DatedRow {
  const { version } = row;
  if (!getCell(version, PRESENCE)) return row;
  const cells = new Map(version.fields.map((field, index) => [field, version.cells[index] as string]));
  cells.set(sourceIdField, id);
  return { ...row, version: { ...version, fields: [...cells.keys()], cells: [...cells.values()] } };
}
