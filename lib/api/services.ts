import type { QueryServices } from "#lib/queries/services.ts";

export interface ApiServices extends QueryServices {
  /** Each user's request count in the current minute, by email. */
  readonly apiRequestCounts: Map<string, { minute: number; count: number }>;
}
