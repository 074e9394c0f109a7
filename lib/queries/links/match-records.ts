/** Pairs the current records of two collections by key, and finds where they disagree. */
import { areEquivalentValues } from "#lib/catalog/equivalence.ts";
import { expandUmlauts } from "#lib/search-text.ts";
import { formatValueLabel } from "../value-labels.ts";
import type { FieldPair } from "./open-links.ts";

/** `ended` and `missing` describe the own side, while the other side's record is active. */
export const DISCREPANCY_KINDS = [
  "ended",
  "ended_in_other",
  "missing_in_other",
  "missing",
  "different",
  "duplicate_key",
] as const;
export type DiscrepancyKind = (typeof DISCREPANCY_KINDS)[number];

export interface LinkRecord {
  entity: number;
  /** Empty if the record has no key. */
  linkKey: string;
  state: "active" | "inactive" | "upcoming";
}

export interface SideRecords {
  records: LinkRecord[];
  getValue(entity: number, fieldId: number): string;
}

export interface Mismatch {
  kind: DiscrepancyKind;
  linkKey: string;
  ownEntity?: number;
  otherEntity?: number;
  /** If one side has ended: its records with this key. Their histories decide which is that side's entity. */
  ended?: { side: "own" | "other"; entities: number[] };
  /** Set if `kind` is "different". */
  values?: { pair: FieldPair; own: string; other: string };
}

/** Compares by the label and by the type of either field. Systems differ in letter case and in `ü` or `ue`. */
export function areMatchingValues({ own, other }: FieldPair, ownValue: string, otherValue: string): boolean {
  if (ownValue === otherValue) return true;
  const [a, b] = [formatValueLabel(ownValue, own), formatValueLabel(otherValue, other)];
  return (
    areEquivalentValues(own.type, a, b) ||
    areEquivalentValues(other.type, a, b) ||
    areEquivalentValues("text", expandUmlauts(a).toUpperCase(), expandUmlauts(b).toUpperCase())
  );
}

export function findMismatches(
  own: SideRecords,
  other: SideRecords,
  pairs: readonly FieldPair[],
): Mismatch[] {
  const mismatches: Mismatch[] = [];
  const listActive = (records: readonly LinkRecord[]): number[] =>
    records.filter(({ state }) => state === "active").map(({ entity }) => entity);

  const compareValues = (linkKey: string, ownEntity: number, otherEntity: number): void => {
    for (const pair of pairs) {
      const ownValue = own.getValue(ownEntity, pair.own.id);
      const otherValue = other.getValue(otherEntity, pair.other.id);
      if (areMatchingValues(pair, ownValue, otherValue)) continue;
      const values = { pair, own: ownValue, other: otherValue };
      mismatches.push({ kind: "different", linkKey, ownEntity, otherEntity, values });
    }
  };
  const compareGroups = (linkKey: string, ownGroup: LinkRecord[], otherGroup: LinkRecord[]): void => {
    const [ownActive, otherActive] = [listActive(ownGroup), listActive(otherGroup)];
    const [ownEntity, otherEntity] = [ownActive[0], otherActive[0]];
    if (ownEntity === undefined || otherEntity === undefined) {
      const inactiveGroup = ownEntity === undefined ? ownGroup : otherGroup;
      // An account that is created before someone's first day is expected.
      if (inactiveGroup.some(({ state }) => state === "upcoming")) return;
      const entities = inactiveGroup.map(({ entity }) => entity);
      const ended: Mismatch["ended"] =
        entities.length > 0 ? { side: ownEntity ? "other" : "own", entities } : undefined;
      for (const entity of otherActive)
        mismatches.push({ kind: ended ? "ended" : "missing", linkKey, otherEntity: entity, ended });
      for (const entity of ownActive)
        mismatches.push({
          kind: ended ? "ended_in_other" : "missing_in_other",
          linkKey,
          ownEntity: entity,
          ended,
        });
    } else if (ownActive.length > 1 || otherActive.length > 1) {
      if (ownActive.length > 1)
        for (const entity of ownActive)
          mismatches.push({ kind: "duplicate_key", linkKey, ownEntity: entity });
      if (otherActive.length > 1)
        for (const entity of otherActive)
          mismatches.push({ kind: "duplicate_key", linkKey, otherEntity: entity });
    } else compareValues(linkKey, ownEntity, otherEntity);
  };

  const groups = new Map<string, { ownGroup: LinkRecord[]; otherGroup: LinkRecord[] }>();
  for (const record of own.records) {
    const group = groups.get(record.linkKey);
    if (group) group.ownGroup.push(record);
    else groups.set(record.linkKey, { ownGroup: [record], otherGroup: [] });
  }
  for (const record of other.records) {
    const group = groups.get(record.linkKey);
    if (!group) groups.set(record.linkKey, { ownGroup: [], otherGroup: [record] });
    else if (group.otherGroup.length) group.otherGroup.push(record);
    else group.otherGroup = [record];
  }
  for (const [linkKey, { ownGroup, otherGroup }] of groups) {
    const [ownRecord, otherRecord] = [ownGroup[0], otherGroup[0]];
    if (!linkKey) {
      // Records without a key do not match each other.
      compareGroups(linkKey, ownGroup, []);
      compareGroups(linkKey, [], otherGroup);
    } else if (
      ownGroup.length + otherGroup.length === 2 &&
      ownRecord?.state === "active" &&
      otherRecord?.state === "active"
    )
      compareValues(linkKey, ownRecord.entity, otherRecord.entity);
    else compareGroups(linkKey, ownGroup, otherGroup);
  }
  return mismatches;
}
