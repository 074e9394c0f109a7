/** The computed columns of the directory: tenure, time in title and last raise. */
import { z } from "zod";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { getDurationEnd } from "../inputs.ts";
import type { QueryContext } from "../query-context.ts";

export const MILESTONES = ["tenure", "timeInTitle", "lastRaise"] as const;
export type Milestone = (typeof MILESTONES)[number];

/** Local times. If `isLowerBound`, the period began before history, and is longer by an unknown amount. */
export interface Duration {
  from: number;
  to: number;
  isLowerBound: boolean;
}

/** They refer to the entity's latest employment. */
export interface Milestones {
  tenure: Duration;
  timeInTitle: Duration;
  lastRaise: number | null;
  isOngoing: boolean;
}

export const milestoneParams = z.object({
  entities: uncheckedArray<number>(),
  durationEnd: z.int(),
  readsTitles: z.boolean(),
  /** The pay field if raises are read, for the audit log. */
  fields: z.array(z.int()),
});

const query = defineQuery("queries/get-milestones", {
  params: milestoneParams.extend({ asOf: z.int() }),
  row: z.object({
    entity: z.int(),
    startedAt: z.int(),
    employedAt: z.int(),
    titledAt: z.int(),
    raisedAt: z.int().nullable(),
    endedAt: z.int(),
    isOngoing: z.boolean(),
  }),
});

export function listAvailableMilestones({ collection, roles }: QueryContext): Milestone[] {
  return MILESTONES.filter(
    (milestone) =>
      collection.isStaff && { tenure: true, timeInTitle: roles.title, lastRaise: roles.pay }[milestone],
  );
}

export function buildMilestoneParams(
  context: QueryContext,
  milestones: readonly unknown[],
  asOf: number,
  entities: number[] = [],
): z.infer<typeof milestoneParams> {
  const { roles } = context;
  return {
    entities,
    durationEnd: getDurationEnd(context, asOf),
    readsTitles: milestones.includes("timeInTitle"),
    fields: milestones.includes("lastRaise")
      ? [roles.pay, roles.secondPay].flatMap((field) => field?.id ?? [])
      : [],
  };
}

/** Returns the milestones at the local time `asOf`, by entity key. An entity that was never employed has none. */
export async function getMilestones(
  context: QueryContext,
  keys: number[],
  asOf: number,
  milestones: readonly Milestone[] = MILESTONES,
): Promise<Map<number, Milestones>> {
  if (keys.length === 0 || milestones.length === 0) return new Map();
  const rows = await context.select(query, {
    ...buildMilestoneParams(context, milestones, asOf, keys),
    asOf,
  });
  return new Map(
    rows.map(({ entity, startedAt, employedAt, titledAt, raisedAt, endedAt, isOngoing }) => {
      const toDuration = (from: number): Duration => ({
        from,
        to: endedAt,
        isLowerBound: from === startedAt && from === context.snapshots[0]?.at,
      });
      return [
        entity,
        { tenure: toDuration(employedAt), timeInTitle: toDuration(titledAt), lastRaise: raisedAt, isOngoing },
      ];
    }),
  );
}
