/**
 * Derives dated Active and Inactive values for employees whose employment-status rows start after their hire
 * date.
 */
import { parseCellDate } from "./backfill.ts";
import type { Cell } from "./roster.ts";

export interface Employment {
  status: Cell;
  hireDate: Cell;
  terminationDate: Cell;
  /** The effective time of the earliest employment-status row. */
  firstRowAt?: number;
}

/**
 * Returns the stated values of `status` that the hire and termination dates imply. Returns undefined if the
 * dates are inconclusive; earlier stated values then remain.
 */
export function deriveStatedStatuses(
  { status, hireDate, terminationDate, firstRowAt = Infinity }: Employment,
  { firstSyncAt, now }: { firstSyncAt: number; now: number },
): { effectiveAt: number; value: string }[] | undefined {
  const [hiredAt, terminatedAt] = [parseCellDate(hireDate), parseCellDate(terminationDate)];
  // A hire after the first sync is observed. It may be a rehire, whose date overwrites that of an earlier,
  // valid employment period.
  if (hiredAt === undefined || hiredAt > firstSyncAt) return undefined;
  if (firstRowAt <= hiredAt) return [];
  const start = { effectiveAt: hiredAt, value: "Active" };
  if (status === "Active") return [start];
  const hasEnded =
    status === "Inactive" && terminatedAt !== undefined && terminatedAt >= hiredAt && terminatedAt <= now;
  return hasEnded ? [start, { effectiveAt: terminatedAt, value: "Inactive" }] : undefined;
}
