import type { Field } from "#lib/catalog/catalog.ts";

export const CHECKS = ["manager", "cycle", "duplicate", "date", "flip", "spelling", "fill-rate"] as const;
export type Check = (typeof CHECKS)[number];

/** One problem that a check found. */
export interface Finding {
  check: Check;
  /** A sentence without a field value. */
  problem: string;
  /** Entity keys: the subject, then the others involved. Empty if the finding is about a field as a whole. */
  entities: number[];
  /** The fields involved, each with the value that shows the problem, if there is one. */
  evidence: { field: Field; value?: string }[];
  /** With `check` and `entities`, identifies the finding for every viewer. A dismissal lasts while it is unchanged. */
  signature: (string | number)[];
}
