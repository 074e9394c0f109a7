/** Lists where two linked collections disagree now, since when, and which side changed last. */
import { DAY_MS, toLocalTime } from "#lib/time.ts";
import { createEntityResolver } from "../entities/entity-resolver.ts";
import type { NamedEntity } from "../entities/get-assignments.ts";
import { type Disagreement, findDisagreementStart, findLastChangeTime } from "./disagreement-time.ts";
import {
  areMatchingValues,
  DISCREPANCY_KINDS,
  type DiscrepancyKind,
  findMismatches,
  type Mismatch,
} from "./match-records.ts";
import type { OpenLink } from "./open-links.ts";
import { readHistories, readRecords, type SideHistories } from "./read-side.ts";

export interface DiscrepancyFilter {
  kind?: DiscrepancyKind;
  /** The name of an own field. It limits the rows of the kind "different". */
  field?: string | null;
  order?: "longest" | "shortest";
}

export interface Discrepancy extends Mismatch, Disagreement {
  /** `since` in the own collection's time zone. */
  localSince: number;
  dayCount: number;
  ownRecord?: NamedEntity;
  otherRecord?: NamedEntity;
}

export interface Discrepancies {
  /** The number of rows of each kind. "different" is counted only if the filter selects it, because it doubles the cost. */
  counts: Partial<Record<DiscrepancyKind, number>>;
  total: number;
  getRows(offset: number, limit: number): Promise<Discrepancy[]>;
}

/** Of several former records with one key, such as those of a rehire, returns the one that was active last. */
function findLastEnded(entities: readonly number[], histories: SideHistories): number {
  const getEndTime = (entity: number): number =>
    findLastChangeTime(histories.getActivity(entity)) ?? -Infinity;
  return entities.toSorted((a, b) => getEndTime(b) - getEndTime(a) || b - a)[0] as number;
}

function findMismatchStart(
  { ownEntity = 0, otherEntity = 0, values }: Mismatch,
  own: SideHistories,
  other: SideHistories,
): Disagreement {
  if (values) {
    const { pair } = values;
    const areMatching = (a: string, b: string): boolean => areMatchingValues(pair, a, b);
    return findDisagreementStart(
      own.getValues(ownEntity, pair.own),
      other.getValues(otherEntity, pair.other),
      areMatching,
    );
  }
  if (ownEntity && otherEntity)
    return findDisagreementStart(own.getActivity(ownEntity), other.getActivity(otherEntity), Object.is, {
      extendsFirstValues: true,
    });
  const activity = ownEntity ? own.getActivity(ownEntity) : other.getActivity(otherEntity);
  const changedAt = findLastChangeTime(activity);
  const since = changedAt ?? activity[0]?.at ?? 0;
  return {
    since,
    isLowerBound: changedAt === undefined && since <= (ownEntity ? own : other).firstSnapshotAt,
  };
}

export async function getDiscrepancies(
  { own, other, pairs }: OpenLink,
  { kind, field, order = "longest" }: DiscrepancyFilter = {},
): Promise<Discrepancies> {
  other.context.audit.begin({ action: "read", detail: `reconciliation with ${own.context.collection.name}` });
  const comparesValues = !kind || kind === "different";
  const comparedPairs = pairs.filter((pair) => comparesValues && (!field || pair.own.name === field));
  const [ownFields, otherFields] = [
    comparedPairs.map((pair) => pair.own),
    comparedPairs.map((pair) => pair.other),
  ];
  const [ownRecords, otherRecords] = await Promise.all([
    readRecords(own, ownFields),
    readRecords(other, otherFields),
  ]);
  const mismatchesByKind = Map.groupBy(
    findMismatches(ownRecords, otherRecords, comparedPairs),
    (mismatch) => mismatch.kind,
  );
  const mismatches = (kind ? [kind] : DISCREPANCY_KINDS).flatMap((each) => mismatchesByKind.get(each) ?? []);

  const listEntities = (side: "own" | "other"): Set<number> =>
    new Set(
      mismatches.flatMap((row) =>
        row.ended?.side === side ? row.ended.entities : (row[`${side}Entity`] ?? []),
      ),
    );
  const [ownHistories, otherHistories] = await Promise.all([
    readHistories(own, listEntities("own"), ownFields),
    readHistories(other, listEntities("other"), otherFields),
  ]);
  const lastEnded = new Map<Mismatch["ended"], number>();
  for (const row of mismatches) {
    const { ended } = row;
    if (!ended) continue;
    const histories = ended.side === "own" ? ownHistories : otherHistories;
    row[`${ended.side}Entity`] = lastEnded.getOrInsertComputed(ended, () =>
      findLastEnded(ended.entities, histories),
    );
  }
  await other.context.audit.finish();
  const direction = order === "longest" ? 1 : -1;
  const rows = mismatches
    .map((mismatch) => Object.assign(mismatch, findMismatchStart(mismatch, ownHistories, otherHistories)))
    .sort(
      (a, b) =>
        direction * (a.since - b.since) ||
        Number(a.linkKey > b.linkKey) - Number(a.linkKey < b.linkKey) ||
        (a.ownEntity ?? 0) - (b.ownEntity ?? 0) ||
        (a.otherEntity ?? 0) - (b.otherEntity ?? 0),
    );

  const countedKinds = DISCREPANCY_KINDS.filter((each) => comparesValues || each !== "different");
  const { now, timeZone } = own.context;
  const [resolveOwn, resolveOther] = [createEntityResolver(own.context), createEntityResolver(other.context)];
  return {
    counts: Object.fromEntries(countedKinds.map((each) => [each, mismatchesByKind.get(each)?.length ?? 0])),
    total: rows.length,
    async getRows(offset, limit) {
      const pageRows = rows.slice(offset, offset + limit);
      const [getOwn, getOther] = await Promise.all([
        resolveOwn(pageRows.flatMap(({ ownEntity: entity }) => (entity ? { entity } : []))),
        resolveOther(pageRows.flatMap(({ otherEntity: entity }) => (entity ? { entity } : []))),
      ]);
      return pageRows.map((row) => {
        const localSince = toLocalTime(row.since, timeZone);
        return {
          ...row,
          localSince,
          dayCount: Math.max(0, Math.floor(now / DAY_MS) - Math.floor(localSince / DAY_MS)),
          ownRecord: row.ownEntity ? getOwn(row.ownEntity) : undefined,
          otherRecord: row.otherEntity ? getOther(row.otherEntity) : undefined,
        };
      });
    },
  };
}
