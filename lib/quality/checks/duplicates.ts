import { listDuplicateGroups } from "#lib/queries/entities/list-duplicate-entities.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { Finding } from "../finding.ts";
import { findBirthDateField } from "./dates.ts";

const PROBLEMS = {
  id: "Another record has the same name, and an id that differs only in letter case",
  email: "Another record has the same name and email",
  surname: "Another record has the same last name and email",
  birth: "Another record has the same name and birth date",
  hire: "Another record has the same name, hire date and title",
};

export async function findDuplicates(context: QueryContext): Promise<Finding[]> {
  const { email, hireDate } = context.roles;
  const birthDate = findBirthDateField(context);
  const matchedFields = { id: undefined, email, surname: email, birth: birthDate, hire: hireDate };
  return (await listDuplicateGroups(context, birthDate)).map(({ entities, reason, value }) => {
    const field = matchedFields[reason];
    return {
      check: "duplicate",
      problem: PROBLEMS[reason],
      entities,
      evidence: field ? [{ field, value }] : [],
      signature: [],
    };
  });
}
