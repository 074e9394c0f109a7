import type { Field } from "#lib/catalog/catalog.ts";
import { formatIsoDate } from "#lib/time.ts";
import { getHistorySpan, resolveDates } from "../movements/get-history-span.ts";
import { type DateRange, getDayEnd, type RangePreset, splitIntoPeriods } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";
import { findUnknownFields } from "./find-unknown-fields.ts";

export interface FieldRange {
  /** The filter of the field's changes, which is empty for the preset "all". */
  filter: DateRange;
  dates: { from: string; to: string };
  /** The days on which values are counted: the last of each period since the field's history starts. */
  days: string[];
}

const MAX_DAY_COUNT = 13;

/** Resolves the dates that a field's page covers. */
export async function getFieldRange(
  context: QueryContext,
  field: Field,
  range: RangePreset,
): Promise<FieldRange> {
  const dates = resolveDates(await getHistorySpan(context), {}, range);
  const startsAt = (await findUnknownFields(context, [field], getDayEnd(dates.from))).get(field);
  const from = startsAt === undefined ? dates.from : formatIsoDate(startsAt);
  const days = splitIntoPeriods(from, dates.to, MAX_DAY_COUNT).map(({ to }) => to);
  return { filter: range === "all" ? {} : dates, dates, days: days.length > 0 ? days : [dates.to] };
}
