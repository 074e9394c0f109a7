import { createLoader, type inferParserType } from "nuqs/server";
import { createPathBuilder, parseAsDay, parseAsPage } from "#components/ui/url-params.ts";
import { formatIsoDate, toLocalTime } from "#lib/time.ts";

const restatementParams = {
  /** The day whose headcount is compared. */
  on: parseAsDay,
  /** The day on which it was reported. */
  reported: parseAsDay,
  page: parseAsPage,
};
export type RestatementParams = inferParserType<typeof restatementParams>;

export interface ReportedDates {
  on: string;
  reported: string;
}

export const loadRestatementParams = createLoader(restatementParams);
export const buildRestatementPath = createPathBuilder(restatementParams, "headcount/restatement");

/** Returns the dates of the headcount of `on`, as reported at the UTC time `reportedAt`. */
export function getReportedDates(on: string, reportedAt: number, timeZone: string): ReportedDates {
  return { on, reported: formatIsoDate(toLocalTime(reportedAt, timeZone)) };
}
