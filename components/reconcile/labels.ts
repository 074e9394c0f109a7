import { formatFieldLabel } from "#components/ui/field-label.ts";
import { capitalize, formatDate, formatQuantity } from "#components/ui/format.ts";
import type { DiscrepancyKind } from "#lib/queries/links/match-records.ts";
import type { OpenLink, OpenSide } from "#lib/queries/links/open-links.ts";
import { toLocalTime } from "#lib/time.ts";

function getStateLabels({ context, enabledField }: OpenSide): { active: string; ended: string } {
  if (enabledField) return { active: "enabled", ended: "disabled" };
  return context.tracksEmployment
    ? { active: "employed", ended: "terminated" }
    : { active: "listed", ended: "removed" };
}

function describeEnded(ended: OpenSide, active: OpenSide): [string, string] {
  const label = `${capitalize(getStateLabels(ended).ended)} in ${ended.context.collection.name}`;
  return [label, `${label}, and still ${getStateLabels(active).active} in ${active.context.collection.name}`];
}

function describeUnmatched(present: OpenSide, absent: OpenSide): [string, string] {
  const { name } = present.context.collection;
  return [
    `Only in ${name}`,
    `${capitalize(getStateLabels(present).active)} in ${name}, with no record in ${absent.context.collection.name}`,
  ];
}

export function getKindLabels({
  own,
  other,
}: OpenLink): Record<DiscrepancyKind, [label: string, description: string]> {
  return {
    ended: describeEnded(own, other),
    ended_in_other: describeEnded(other, own),
    missing_in_other: describeUnmatched(own, other),
    missing: describeUnmatched(other, own),
    different: ["Different values", "Active in both, with values that disagree"],
    duplicate_key: ["Shared key", "Several active records have one key, so their values are not compared"],
  };
}

/** Returns a row of the export as a sentence in the page's terms. */
export function describeDiscrepancy(link: OpenLink, row: Readonly<Record<string, string>>): string {
  const { own, other, pairs } = link;
  const [ownName, otherName] = [own, other].map(({ context }) => context.collection.name);
  const field = pairs.find((pair) => pair.own.name === row.field_name)?.own;
  const quoteValue = (value?: string): string => (value ? `“${value}”` : "empty");
  const [label, description] = getKindLabels(link)[row.kind as DiscrepancyKind];
  const problem = field
    ? `${formatFieldLabel(field)} is ${quoteValue(row.value)} in ${ownName} and ${quoteValue(row.other_value)} in ${otherName}`
    : row.kind === "duplicate_key"
      ? `${label} in ${row.entity_id ? ownName : otherName}`
      : description;
  const since = formatDate(toLocalTime(Date.parse(row.since ?? ""), own.context.timeZone));
  const days = formatQuantity(Number(row.days), "day");
  const duration = row.possibly_earlier ? `${since} or earlier (at least ${days})` : `${since} (${days})`;
  const changedLast = row.changed_last && ` Changed last in ${row.changed_last}.`;
  return `${row.name || row.other_name}${row.key && ` (${row.key})`}: ${problem}, since ${duration}.${changedLast}`;
}
