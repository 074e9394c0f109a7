import { z } from "zod";
import { type Field, getFieldLabel, normalizeName } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { formatIsoDate } from "#lib/time.ts";
import type { Finding } from "../finding.ts";

const BIRTH_DATE_NAME =
  /^(dateofbirth|birthdate|birthday|dob|geburtsdatum|datedenaissance|fechadenacimiento)$/;
/** A date that a rehire keeps from their first employment. */
const FIRST_HIRE_DATE_NAME = /(original|first|initial)hire|seniority|servicedate/;

/** The problem for each rule in the statement. */
const PROBLEMS = {
  invalid: "This is not a calendar date",
  termination: "The termination date is before the hire date",
  hire: "The hire date is before 1930, or more than two years ahead",
  birth: "The birth date is in the future, or more than 110 years ago",
  age: "They were under 14 on their hire date",
};

const query = defineQuery("quality/impossible-dates", {
  params: z.object({
    fields: z.array(z.int()),
    irregularDateFields: z.array(z.int()),
    hireField: z.int(),
    firstHireField: z.int(),
    terminationField: z.int(),
    birthField: z.int(),
    today: z.string(),
  }),
  row: z.object({
    entity: z.int(),
    rule: z.enum(Object.keys(PROBLEMS) as (keyof typeof PROBLEMS)[]),
    evidence: z.array(z.tuple([z.int(), z.string()])),
  }),
});

function findFieldMatching({ fields }: QueryContext, pattern: RegExp): Field | undefined {
  return fields.find((field) =>
    [field.name, getFieldLabel(field)].some((name) => pattern.test(normalizeName(name))),
  );
}

export function findBirthDateField(context: QueryContext): Field | undefined {
  return findFieldMatching(context, BIRTH_DATE_NAME);
}

/** An invalid value can make a date field's type text, so the known date fields are included regardless of type. */
export function listDateFields(context: QueryContext): Field[] {
  const knownFields = [context.roles.hireDate, context.roles.terminationDate, findBirthDateField(context)];
  return context.fields.filter((field) => field.type === "date" || knownFields.includes(field));
}

export async function findImpossibleDates(context: QueryContext): Promise<Finding[]> {
  const fields = listDateFields(context);
  const irregularFields = fields.filter((field) => field.type !== "date" || context.mayHaveSpellings(field));
  const rows = await context.select(query, {
    fields: fields.map(({ id }) => id),
    irregularDateFields: irregularFields.map(({ id }) => id),
    hireField: context.roles.hireDate?.id ?? 0,
    firstHireField: findFieldMatching(context, FIRST_HIRE_DATE_NAME)?.id ?? 0,
    terminationField: context.roles.terminationDate?.id ?? 0,
    birthField: findBirthDateField(context)?.id ?? 0,
    today: formatIsoDate(context.now),
  });
  return rows.map(({ entity, rule, evidence }) => ({
    check: "date",
    problem: PROBLEMS[rule],
    entities: [entity],
    evidence: evidence.map(([id, value]) => ({ field: context.getField(id), value })),
    signature: [rule, ...evidence.flat()],
  }));
}
