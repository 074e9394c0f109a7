/**
 * Distributes the rows of an id group among its members. The result depends only on the rows and the merges, so
 * it is the same in any import order, and undo and unmerge restore the earlier distribution.
 *
 * Variants of an id are one person, under the earliest id, unless some import lists two of them. A merged id's
 * rows go to its merge target. Rows that overlap the target's stay with the merged entity, which the model hides.
 */
import { type EntityMerge, LISTED, PRESENCE } from "#lib/catalog/catalog.ts";
import { MIN_TIME } from "#lib/clickhouse/query.ts";
import type { Write } from "#lib/storage/collection.ts";
import { type ImportTimeline, toReportedVersion } from "#lib/storage/import-timeline.ts";
import {
  applyVersion,
  comparePositions,
  createBlankVersion,
  type EntityHistory,
  type EntityState,
  getCell,
  isDatedRow,
  isRejected,
  SNAPSHOT_SEQ,
  type Version,
} from "#lib/storage/version.ts";
import { loadAllHistories, type VersionStore } from "#lib/storage/version-store.ts";
import { toLocalTime } from "#lib/time.ts";
import { type ConflictHandler, createRowIndexer, realignDatedRows } from "./dated-rows.ts";
import { type GroupMember, type IdGroup, listSources } from "./id-groups.ts";
import { isPeriodEnd } from "./period-ends.ts";
import { reviseHistory } from "./revise-history.ts";
import { UNLISTED_CELLS } from "./row-mapper.ts";

const GROUPS_PER_CHUNK = 500;

/** One row of one import. */
interface GroupRow {
  /** The member whose id the row arrived with. */
  source: GroupMember;
  /** The entity that stores it now. */
  storedEntity: number;
  /** With every reported cell, except the source id. A dated row's `seq` is its sequence. */
  version: Version;
}

function listRows(
  group: IdGroup,
  histories: ReadonlyMap<number, EntityHistory>,
  timeline: ImportTimeline,
): GroupRow[] {
  const sourceIdField = timeline.sourceIdField as number;
  const storedFields = new Set(
    group.flatMap(({ entity }) => histories.get(entity)?.versions.flatMap(({ fields }) => fields) ?? []),
  );
  storedFields.delete(sourceIdField);
  const rows: GroupRow[] = [];
  for (const member of group) {
    const state: EntityState = [];
    const memberRows = [];
    const getRowIndex = createRowIndexer();
    for (const observation of timeline.iterateObservations(
      histories.get(member.entity)?.versions ?? [],
      MIN_TIME,
    )) {
      const { version } = observation;
      applyVersion(state, version);
      const isRow =
        version.seq === SNAPSHOT_SEQ
          ? observation.coverage && (state[PRESENCE] === LISTED || isRejected(version))
          : version.origin !== 0;
      if (!isRow) continue;
      const seq = isDatedRow(version) ? version.seq - getRowIndex(version.at) : version.seq;
      memberRows.push({
        origin: version.origin,
        sourceId:
          state[PRESENCE] === LISTED && !isRejected(version) ? (state[sourceIdField] ?? "") : undefined,
        version: { ...toReportedVersion(observation, storedFields, state), seq },
      });
    }
    const sources = listSources(memberRows, group, member);
    for (const [index, { version }] of memberRows.entries())
      rows.push({ source: sources[index] as GroupMember, storedEntity: member.entity, version });
  }
  return rows.sort((a, b) => comparePositions(a.version, b.version));
}

/** Returns the entity of each member's person, before merges. Updates `distinctSets`, the variant sets of several people. */
function resolveVariants(
  group: IdGroup,
  rows: readonly GroupRow[],
  timeZone: string,
  distinctSets?: Set<number>,
): Map<number, number> {
  for (const { variantSet } of group) distinctSets?.delete(variantSet);
  const people = new Map(group.map(({ entity }) => [entity, entity]));
  for (const [variantSet, setRows] of Map.groupBy(rows, ({ source }) => source.variantSet)) {
    // The id of an end date is only inferred.
    const rowsByImport = Map.groupBy(
      setRows.filter(({ version }) => !isPeriodEnd(version)),
      ({ version }) => (version.seq === SNAPSHOT_SEQ ? `at ${version.at}` : version.origin),
    );
    const areDistinct = rowsByImport
      .values()
      .some((importRows) => new Set(importRows.map(({ source }) => source)).size > 1);
    if (areDistinct) distinctSets?.add(variantSet);
    if (areDistinct) continue;
    // A rejected row has no source id cell, so its id depends on the import order.
    const getTime = ({ version }: GroupRow): number =>
      isRejected(version) ? Infinity : toLocalTime(version.at, timeZone);
    // Among the rows of one time, the position depends on the import order too, so the id decides.
    const earliest = setRows.reduce((a, b) =>
      getTime(b) < getTime(a) || (getTime(b) === getTime(a) && b.source.id < a.source.id) ? b : a,
    ).source.entity;
    for (const member of group) if (member.variantSet === variantSet) people.set(member.entity, earliest);
  }
  return people;
}

/** Returns the rows that each entity must store. */
function assignRows(
  group: IdGroup,
  rows: readonly GroupRow[],
  merges: readonly EntityMerge[],
  timeZone: string,
  distinctSets?: Set<number>,
): Map<number, GroupRow[]> {
  const people = resolveVariants(group, rows, timeZone, distinctSets);
  const mergesByPerson = new Map(
    merges
      .filter((merge) => merge.every((entity) => people.has(entity)))
      .map((merge) => [people.get(merge[0]), merge]),
  );
  const routes = rows.map((row) => {
    let target = people.get(row.source.entity) as number;
    const hiddenEntity = mergesByPerson.get(target)?.[0] ?? target;
    let mergeCount = 0;
    for (; mergesByPerson.has(target) && mergeCount < merges.length; mergeCount++)
      target = people.get((mergesByPerson.get(target) as EntityMerge)[1]) as number;
    return { row, target, hiddenEntity, mergeCount };
  });
  // In a snapshot the newer id wins if it is listed. In dated rows it wins from its first row on.
  const isOverlapped = ({ row: { version }, target, mergeCount }: (typeof routes)[number]): boolean =>
    mergeCount > 0 &&
    routes.some(
      (other) =>
        other.target === target &&
        other.mergeCount < mergeCount &&
        (version.seq === SNAPSHOT_SEQ
          ? comparePositions(other.row.version, version) === 0
          : other.row.version.at <= version.at),
    );
  const assignments = new Map(group.map(({ entity }): [number, GroupRow[]] => [entity, []]));
  const takenSnapshots = new Set<string>();
  for (const route of routes) {
    const { at, seq } = route.row.version;
    const isTaken = seq === SNAPSHOT_SEQ && takenSnapshots.has(`${route.target} ${at}`);
    const entity = isTaken || isOverlapped(route) ? route.hiddenEntity : route.target;
    if (seq === SNAPSHOT_SEQ) takenSnapshots.add(`${entity} ${at}`);
    assignments.get(entity)?.push(route.row);
  }
  return assignments;
}

/** Returns a reported version for every position at which the entity has or had a row, and for every snapshot. */
function buildVersions(
  member: GroupMember,
  rows: readonly GroupRow[],
  history: EntityHistory,
  timeline: ImportTimeline,
): Version[] {
  const versions = new Map<string, Version>();
  for (const { version, coverage } of timeline.iterateObservations(history.versions, MIN_TIME)) {
    const emptyVersion = {
      ...createBlankVersion(version),
      ...(version.seq === SNAPSHOT_SEQ && coverage && { origin: coverage.origin, ...UNLISTED_CELLS }),
    };
    versions.set(`${version.at} ${version.seq}`, emptyVersion);
  }
  const getRowIndex = createRowIndexer();
  for (const { source, version } of rows) {
    const seq = isDatedRow(version) ? version.seq + getRowIndex(version.at) : version.seq;
    const sourceIdCell = getCell(version, PRESENCE) === LISTED && {
      fields: [...version.fields, timeline.sourceIdField as number],
      cells: [...version.cells, source === member ? "" : source.id],
    };
    versions.set(`${version.at} ${seq}`, { ...version, ...sourceIdCell, seq });
  }
  return [...versions.values()].sort(comparePositions);
}

/** Returns true if any row was moved. */
export async function regroupEntities(
  write: Write,
  versions: VersionStore,
  groups: ReadonlyMap<number, IdGroup>,
  merges: readonly EntityMerge[],
  distinctSets?: Set<number>,
  onConflict?: ConflictHandler,
): Promise<boolean> {
  const { timeline } = versions;
  const distinctGroups = [
    ...new Map(
      groups.values().map((group) => [Math.min(...group.map(({ entity }) => entity)), group]),
    ).values(),
  ];
  let hasMoved = false;
  for (let start = 0; start < distinctGroups.length; start += GROUPS_PER_CHUNK) {
    const chunk = distinctGroups.slice(start, start + GROUPS_PER_CHUNK);
    const histories = await loadAllHistories(
      write.db,
      write.scope,
      chunk.flat().map(({ entity }) => entity),
    );
    const changes = new Map<number, { member: GroupMember; rows: GroupRow[] }>();
    for (const group of chunk) {
      const assignments = assignRows(
        group,
        listRows(group, histories, timeline),
        merges,
        timeline.timeZone,
        distinctSets,
      );
      if (
        assignments
          .entries()
          .every(([entity, rows]) => rows.every(({ storedEntity }) => storedEntity === entity))
      )
        continue;
      for (const member of group)
        changes.set(member.entity, { member, rows: assignments.get(member.entity) ?? [] });
    }
    hasMoved ||= changes.size > 0;
    await versions.update(changes.keys(), MIN_TIME, (entity, history) => {
      const { member, rows } = changes.get(entity) as { member: GroupMember; rows: GroupRow[] };
      return reviseHistory(history, buildVersions(member, rows, history, timeline), timeline).written;
    });
  }
  // A replaced row may have decided which id is shown.
  if (timeline.hasDatedFiles && (await realignDatedRows(versions, groups.keys(), onConflict)))
    hasMoved = (await regroupEntities(write, versions, groups, merges, distinctSets)) || hasMoved;
  return hasMoved;
}

/** Returns the members that are the same person as `entity`, with the one that holds the history first. */
export async function listSamePerson(
  write: Write,
  timeline: ImportTimeline,
  group: IdGroup,
  entity: number,
): Promise<GroupMember[]> {
  const histories = await loadAllHistories(
    write.db,
    write.scope,
    group.map((member) => member.entity),
  );
  const people = resolveVariants(group, listRows(group, histories, timeline), timeline.timeZone);
  const members = group.filter((member) => people.get(member.entity) === people.get(entity));
  return members.sort(
    (a, b) => Number(b.entity === people.get(entity)) - Number(a.entity === people.get(entity)),
  );
}
