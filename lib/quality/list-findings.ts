/** Runs the data quality checks as one viewer, so that they see only that viewer's fields and rows. */

import { hash } from "node:crypto";
import { createSubjectHasher } from "#lib/audit/subjects.ts";
import { createEntityResolver } from "#lib/queries/entities/entity-resolver.ts";
import type { NamedEntity } from "#lib/queries/entities/get-assignments.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { formatIsoDate } from "#lib/time.ts";
import { findImpossibleDates, listDateFields } from "./checks/dates.ts";
import { findDuplicates } from "./checks/duplicates.ts";
import { findFillRateDecreases } from "./checks/fill-rates.ts";
import { findFlippingValues } from "./checks/flips.ts";
import { findReportingProblems } from "./checks/reporting-lines.ts";
import { findMisspelledDepartments } from "./checks/spellings.ts";
import { type Dismissal, listDismissals } from "./dismissals.ts";
import { CHECKS, type Check, type Finding } from "./finding.ts";

/** One function can serve several checks. */
const FINDERS: Record<Check, (context: QueryContext) => Promise<Finding[]>> = {
  manager: findReportingProblems,
  cycle: findReportingProblems,
  duplicate: findDuplicates,
  date: findImpossibleDates,
  flip: findFlippingValues,
  spelling: findMisspelledDepartments,
  "fill-rate": findFillRateDecreases,
};

export interface ListedFinding extends Finding {
  id: string;
  dismissal?: Dismissal;
}

export interface NamedFinding extends ListedFinding {
  /** Parallel to `entities`. */
  namedEntities: NamedEntity[];
}

export interface FindingCount {
  open: number;
  dismissed: number;
}

/** Lists the checks whose fields the collection has and the viewer may read. */
function listAvailableChecks(context: QueryContext): Check[] {
  const { roles, collection } = context;
  const hasOrgChart = collection.isStaff && roles.manager;
  const requirements: Partial<Record<Check, unknown>> = {
    manager: hasOrgChart,
    cycle: hasOrgChart,
    duplicate: roles.name[0],
    date: listDateFields(context)[0],
    spelling: collection.isStaff && roles.department,
  };
  return context.isEmpty ? [] : CHECKS.filter((check) => !(check in requirements) || requirements[check]);
}

/** A page counts the findings of a check and then lists them, through one context. */
const findingsByContext = new WeakMap<QueryContext, Map<unknown, Promise<Finding[]>>>();

/** Lists the open and the dismissed findings of those of `checks` that are available. */
export async function listFindings(
  services: QueryServices,
  context: QueryContext,
  checks: readonly Check[] = CHECKS,
): Promise<ListedFinding[]> {
  const { collection } = context;
  const selectedChecks = listAvailableChecks(context).filter((check) => checks.includes(check));
  const finders = new Set(selectedChecks.map((check) => FINDERS[check]));
  const results = findingsByContext.getOrInsertComputed(context, () => new Map());
  const findings = (
    await Promise.all([...finders].map((find) => results.getOrInsertComputed(find, () => find(context))))
  ).flat();
  const hashSignature = createSubjectHasher(services, collection.name);
  const dismissals = listDismissals(services, collection.id);
  const dismissalsById = new Map(dismissals.map((each) => [each.findingId, each]));
  const dismissedSubjects = new Set(dismissals.map(({ entities }) => entities[0]));
  return selectedChecks.flatMap((check) =>
    findings
      .filter((finding) => finding.check === check)
      .map((finding) => {
        const computeId = (): string =>
          hashSignature(JSON.stringify([check, finding.entities, finding.signature]));
        return {
          ...finding,
          // Hashing every finding would take longer than most checks.
          get id() {
            return computeId();
          },
          dismissal: dismissedSubjects.has(finding.entities[0]) ? dismissalsById.get(computeId()) : undefined,
        };
      }),
  );
}

/**
 * Counts the findings of each available check. Counts are cached until history, the viewer's access, the day or the
 * check's dismissals change, because the checks read every entity.
 */
export async function countFindings(
  services: QueryServices,
  context: QueryContext,
): Promise<Map<Check, FindingCount>> {
  const { collection, version, fields, now } = context;
  const dismissals = listDismissals(services, collection.id);
  const fieldTypes = fields.map(({ id, type }) => [id, type]);
  const entries = listAvailableChecks(context).map((check) => {
    const dismissedIds = dismissals.flatMap((each) => (each.check === check ? each.findingId : []));
    const inputs = [collection.id, version, fieldTypes, formatIsoDate(now), check, dismissedIds];
    const key = hash("sha256", JSON.stringify(inputs));
    return { check, key, count: services.findingCounts.get(key) };
  });
  const findings = await listFindings(
    services,
    context,
    entries.flatMap(({ check, count }) => (count ? [] : check)),
  );
  const countRows = (check: Check): FindingCount => {
    const rows = findings.filter((finding) => finding.check === check);
    const dismissed = rows.filter(({ dismissal }) => dismissal).length;
    return { open: rows.length - dismissed, dismissed };
  };
  return new Map(
    entries.map(({ check, key, count = countRows(check) }) => {
      services.findingCounts.set(key, count);
      return [check, count];
    }),
  );
}

/** Loads the current names of the entities of `findings`. */
export async function resolveFindings(
  context: QueryContext,
  findings: readonly ListedFinding[],
): Promise<NamedFinding[]> {
  const getEntity = await createEntityResolver(context)(
    findings.flatMap(({ entities }) => entities.map((entity) => ({ entity }))),
  );
  return findings.map((finding) => ({ ...finding, namedEntities: finding.entities.map(getEntity) }));
}
