import { formatCount, formatDay, formatQuantity } from "#components/ui/format.ts";
import type { RestatedEntity, Restatement } from "#lib/queries/headcount/get-restatement.ts";
import { getDayEnd } from "#lib/queries/periods.ts";
import type { ReportedDates } from "./params.ts";

const STAFF_NOUNS = { joined: "hire", returned: "rehire", left: "termination" };
const RECORD_NOUNS = { joined: "addition", returned: "restoration", left: "removal" };
const listFormat = new Intl.ListFormat("en-GB");

/** `back-dated termination` or `withdrawn hire`. A movement after the reported day was not late, so it is `later`. */
export function describeCause(
  { kind, isWithdrawn, time }: RestatedEntity,
  { reported }: ReportedDates,
  isStaff: boolean,
): string {
  const isBackdated = time.at <= getDayEnd(reported);
  const adjective = isWithdrawn ? "withdrawn" : isBackdated ? "back-dated" : "later";
  return `${adjective} ${(isStaff ? STAFF_NOUNS : RECORD_NOUNS)[kind]}`;
}

/** `31 Mar 2024 was 412 when reported on 2 Apr 2024 and is 409 now, because of these 3 back-dated terminations.` */
export function describeRestatement(
  { reported, current, entities }: Restatement,
  dates: ReportedDates,
  isStaff: boolean,
): string {
  const start = `${formatDay(dates.on)} was ${formatCount(reported)} when reported on ${formatDay(dates.reported)}`;
  if (entities.length === 0) return `${start}, and has not changed since.`;
  const causes = [...Map.groupBy(entities, (entity) => describeCause(entity, dates, isStaff))]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([one, { length }]) => formatQuantity(length, one));
  const reasons = `${causes.length > 1 ? "" : entities.length > 1 ? "these " : "this "}${listFormat.format(causes)}`;
  return current === reported
    ? `${start} and is the same now, because ${reasons} cancel out.`
    : `${start} and is ${formatCount(current)} now, because of ${reasons}.`;
}
