import { formatDate, formatTimeSpan } from "#components/ui/format.ts";
import type { Milestone, Milestones } from "#lib/queries/entities/get-milestones.ts";

export function formatMilestone(milestones: Milestones | undefined, milestone: Milestone): string {
  if (!milestones) return "";
  if (milestone === "lastRaise")
    return milestones.lastRaise === null ? "none" : formatDate(milestones.lastRaise);
  const { from, to, isLowerBound } = milestones[milestone];
  return `${isLowerBound ? "at least " : ""}${formatTimeSpan(from, to)}`;
}
