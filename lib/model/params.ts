/** The parameters of the statements that run the model or read its tables. */
import { z } from "zod";
import { type Catalog, PRESENCE } from "#lib/catalog/catalog.ts";
import { type SqlFile, withIncludes } from "#lib/clickhouse/query.ts";
import { type CollectionState, listGenerations, type Model, type ModelPlan } from "#lib/storage/state.ts";

/** No field has this id. */
export const NO_FIELD = 2 ** 16 - 1;

/** The schema of a statement's parameters that this module builds, rather than taking them from input. */
export const modelParams = z.looseObject({ collection: z.int(), generation: z.int() });

/** Selects the variants of sql/model/changes.sql. It omits the passes for stated values and merges if it can. */
export function withModelIncludes<S extends SqlFile>(
  statement: S,
  { hasStatements, hasFeed }: Catalog,
  { mergeFrom }: ModelPlan,
): S {
  return withIncludes(statement, {
    cells: hasStatements || hasFeed ? "model/all-cells" : "model/observed-cells",
    versions: mergeFrom.length > 0 ? "model/merged-versions" : "model/unmerged-versions",
  });
}

/**
 * Returns the parameters that read the rows of `model`, and that derive them from the commits up to `model.commit`.
 * `pendingStep` is an uncommitted step whose rows are also read.
 */
export function buildModelParams(
  collection: number,
  { modelCommits, catalog }: Pick<CollectionState, "modelCommits" | "catalog">,
  model: Model,
  pendingStep?: number,
) {
  return {
    collection,
    watermark: model.commit,
    pending: [],
    generation: model.generation,
    // The engine joins the integers of a partition key with hyphens.
    partitionIds: listGenerations(model).map((generation) => `${collection}-${generation}`),
    // A list is about 3 ms faster to plan than a subquery on `commits`. Commit 0 is the rebuild.
    modelCommits: [0, ...modelCommits, ...(pendingStep ? [pendingStep] : [])],
    hasSupersededChanges: model.supersededChanges > 0,
    hasSupersededAssignments: model.supersededAssignments > 0,
    hasRespellings: model.hasRespellings,
    hasOnlyVersions: !catalog.hasStatements,
    ...model.plan,
    timeZone: model.timeZone,
    isUtc: model.timeZone === "UTC",
    roleFields: listRoleFields(model),
  };
}

/** Lists the fields that assignments depend on, including those merged into them. */
function listRoleFields({ roles, plan }: Model): number[] {
  const columns = roles.successions.flatMap((succession) => succession.columns);
  const ids = [PRESENCE, ...roles.searched, ...Object.values(roles.single), ...columns];
  return [...ids, ...plan.mergeFrom.filter((_, index) => ids.includes(plan.mergeInto[index] as number))];
}

/** Whether hire or termination dates can move an event to before the snapshot that showed it. */
export function hasEventDates({ roles: { single } }: Model): boolean {
  return "hireDate" in single || "terminationDate" in single;
}
