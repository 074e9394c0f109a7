/** The directory's conditions on history and on ranges, and their parameters for sql/filters/condition-matches.sql. */

import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { NO_FIELD } from "#lib/model/params.ts";
import { getFirstObservedTime } from "../change-time-range.ts";
import { findFieldByName } from "../inputs.ts";
import { getDayEnd, toTimeRange } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";
import { addSpellings } from "../spellings.ts";

const field = z.string();
const day = z.iso.date();

export const conditionSchema = z.discriminatedUnion("operator", [
  z.object({ field, operator: z.enum(["is_not", "was_ever"]), values: z.array(z.string()) }),
  z.object({
    field,
    operator: z.enum(["changed_during", "date_between"]),
    from: day.optional(),
    to: day.optional(),
  }),
  z.object({ field, operator: z.literal("counts_as"), group: z.string() }),
  z.object({ field, operator: z.literal("unchanged_since"), from: day }),
  z.object({
    field,
    operator: z.literal("between"),
    min: z.number().optional(),
    max: z.number().optional(),
    unit: z.string().optional(),
  }),
]);
export type Condition = z.infer<typeof conditionSchema>;

type ChangeCondition = Exclude<Condition, { operator: "counts_as" }>;

export const conditionParams = z.object({
  conditionFields: z.array(z.int()),
  conditionTests: z.array(z.string()),
  conditionNegations: z.array(z.int()),
  conditionValues: z.array(z.array(z.string())),
  conditionLows: z.array(z.number()),
  conditionHighs: z.array(z.number()),
  requiredConditionCount: z.int(),
  hasNegatedCondition: z.boolean(),
  testsAmounts: z.boolean(),
  everValues: z.array(z.string()),
});

export function isNumericField({ type, valueLabels }: Field): boolean {
  return (type === "number" || type === "money" || type === "percent") && !valueLabels;
}

interface Test {
  test: string;
  /** An entity passes a negated test if it does not match, which includes having no changes to the field. */
  isNegated?: boolean;
  values?: string[];
  low?: number;
  high?: number;
}

async function toTest(context: QueryContext, condition: ChangeCondition, field?: Field): Promise<Test> {
  const values = "values" in condition ? await addSpellings(context, field, condition.values) : [];
  switch (condition.operator) {
    case "is_not":
      // An entity without changes has the empty value, so it must fail if that value is excluded.
      return values.includes("") ? { test: "not_in", values } : { test: "in", isNegated: true, values };
    case "was_ever":
      // No change records that a field starts empty, so the test finds the entities that do not match.
      return values.includes("")
        ? {
            test: "was_never",
            isNegated: true,
            values,
            low: getFirstObservedTime(context, field?.id ?? NO_FIELD),
          }
        : { test: "was_ever", values };
    case "changed_during": {
      const { since, until } = toTimeRange(condition);
      // The first values of a column are no changes.
      const observedAt =
        field && !context.hasStatedTimes ? getFirstObservedTime(context, field.id) : undefined;
      return { test: "changed_during", low: Math.max(since, (observedAt ?? -Infinity) + 1), high: until };
    }
    case "unchanged_since":
      return { test: "unchanged_since", high: getDayEnd(condition.from) };
    case "date_between":
      return { test: "date_range", values: [condition.from ?? "0001", condition.to ?? "9999-12-31"] };
    case "between":
      return {
        test: "number_range",
        low: condition.min,
        high: condition.max,
        values: condition.unit === undefined ? [] : [condition.unit],
      };
  }
}

export async function buildConditionParams(
  context: QueryContext,
  conditions: readonly ChangeCondition[] = [],
): Promise<z.infer<typeof conditionParams>> {
  const fields = conditions.map(({ field }) => findFieldByName(context, field));
  const tests = await Promise.all(
    conditions.map((condition, index) => toTest(context, condition, fields[index])),
  );
  return {
    conditionFields: fields.map((field) => field?.id ?? NO_FIELD),
    conditionTests: tests.map(({ test }) => test),
    conditionNegations: tests.map(({ isNegated }) => (isNegated ? 1 : 0)),
    conditionValues: tests.map(({ values = [] }) => values),
    conditionLows: tests.map(({ low = -Number.MAX_SAFE_INTEGER }) => low),
    conditionHighs: tests.map(({ high = Number.MAX_SAFE_INTEGER }) => high),
    requiredConditionCount: tests.filter(({ isNegated }) => !isNegated).length,
    hasNegatedCondition: tests.some(({ isNegated }) => isNegated),
    everValues: tests.every(({ test }) => test === "was_ever")
      ? tests.flatMap(({ values = [] }) => values)
      : [],
    testsAmounts: tests.some(({ test }) => test === "number_range"),
  };
}
