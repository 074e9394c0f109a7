/** The parameters of the fragments in sql/events. */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { listRoleColumns } from "#lib/catalog/role-successions.ts";
import { MAX_TIME, MIN_TIME, type SqlFile, withIncludes } from "#lib/clickhouse/query.ts";
import { limitScheduledTime } from "../inputs.ts";
import type { QueryContext } from "../query-context.ts";
import { buildGroupParams, groupParams } from "./group-mapping.ts";

export const eventParams = groupParams.extend({
  since: z.int(),
  until: z.int(),
  observedUntil: z.int(),
  entityIds: z.array(z.string()),
  /** Until this UTC time, promotions are derived from titles. */
  levelsUnknownUntil: z.int(),
  /** The fields that the result reveals, for the audit log. */
  fields: z.array(z.int()),
});

interface EventOptions {
  /** Inclusive local times. */
  since: number;
  until: number;
  groupField?: Field;
  groups?: readonly string[];
  entityIds?: string[];
  /** Set if the caller ignores promotions, raises and termination reasons. */
  headcountOnly?: boolean;
}

/** Resolves the `{{transitions}}` that a statement reads. */
export function withGroupSource<S extends SqlFile>(
  context: QueryContext,
  statement: S,
  groupField?: Field,
): S {
  const isRole = !groupField || context.findRoleColumn(groupField);
  return withIncludes(statement, { transitions: isRole ? "events/role-groups" : "events/field-groups" });
}

export async function buildEventParams(
  context: QueryContext,
  { since, groupField, groups = [], entityIds = [], ...options }: EventOptions,
): Promise<z.infer<typeof eventParams>> {
  const until = Math.max(since - 1, limitScheduledTime(context, options.until));
  const { pay, secondPay, level, fte, terminationReason } = context.roles;
  const revealedFields = options.headcountOnly ? [] : [pay, secondPay, level, fte, terminationReason];
  const levelGap = level && context.listColumnGaps(listRoleColumns(context.roles, level.id))[0];
  return {
    ...(await buildGroupParams(context, groupField, groups, since)),
    since,
    until,
    // The next snapshot can show a hire or termination that is dated inside the range.
    observedUntil: context.snapshots.find(({ at }) => at >= until)?.at ?? until,
    entityIds,
    levelsUnknownUntil: !level ? MAX_TIME : levelGap && levelGap.from < MIN_TIME ? levelGap.to : MIN_TIME,
    fields: revealedFields.flatMap((field) => field?.id ?? []),
  };
}
