import { z } from "zod";
import { isHttpError } from "#lib/connectors/http.ts";
import type { HubspotApi } from "./api.ts";
import { readTypeOrSubtypes } from "./engagements.ts";
import type { ObjectSync } from "./object-sync.ts";
import { batchErrorsSchema, compareIds, idSchema, pagingSchema, splitIds } from "./records.ts";

export const MAX_ASSOCIATION_INPUTS = 1000;

const responseSchema = z.object({
  results: z
    .array(
      z.object({
        from: z.object({ id: idSchema }),
        to: z.array(z.object({ toObjectId: idSchema })),
        paging: pagingSchema,
      }),
    )
    .default([]),
  errors: batchErrorsSchema,
});

const listFormat = new Intl.ListFormat("en-GB");

/** The associations to one object type. */
interface Associations {
  to: string;
  /** By record id: the associated ids joined by `;`. A record with incomplete associations is omitted. */
  byId: Map<string, string>;
  /** The reason why some associations were not reported. */
  omissionCause?: "scope" | "unavailable" | "failed";
}

export async function readAssociations(
  { api, object }: ObjectSync,
  to: string,
  ids: readonly string[],
): Promise<Associations> {
  try {
    const results = await (to === "engagements"
      ? readTypeOrSubtypes(to, (routeType) => readRoute(api, object.type, routeType, ids))
      : readTypeOrSubtypes(object.type, (routeType) => readRoute(api, routeType, to, ids)));
    return { to, ...combineResults(results) };
  } catch (error) {
    if (!isHttpError(error, 400, 403, 404, 410)) throw error;
    return { to, byId: new Map(), omissionCause: error.status === 403 ? "scope" : "unavailable" };
  }
}

type RouteResult = Omit<Associations, "to">;

/** Unites the results of the engagement subtypes. If one is incomplete, no record's union is known. */
function combineResults(results: readonly RouteResult[]): RouteResult {
  if (results.length === 1) return results[0] as RouteResult;
  const byId = new Map<string, string>();
  if (results.some(({ omissionCause }) => omissionCause)) return { byId, omissionCause: "failed" };
  for (const result of results) {
    for (const [id, joinedIds] of result.byId)
      byId.set(id, joinIds(splitIds(`${byId.get(id) ?? ""};${joinedIds}`)));
  }
  return { byId };
}

function joinIds(ids: readonly string[]): string {
  return ids.length < 2 ? (ids[0] ?? "") : [...new Set(ids)].sort(compareIds).join(";");
}

async function readRoute(
  api: HubspotApi,
  from: string,
  to: string,
  ids: readonly string[],
): Promise<RouteResult> {
  let omissionCause: Associations["omissionCause"];
  const completeById = new Map<string, string>();
  const partialById = new Map<string, string[]>();
  const pendingInputs: { id: string; after?: string }[] = ids.map((id) => ({ id }));
  while (pendingInputs.length > 0) {
    const json = { inputs: pendingInputs.splice(0, MAX_ASSOCIATION_INPUTS) };
    const route = `${from}/${to}/batch/read`;
    const { results, errors } = await api.requestCrm("associations", route, responseSchema, { json });
    for (const result of results) {
      const { id } = result.from;
      const associatedIds = partialById.get(id) ?? [];
      for (const { toObjectId } of result.to) associatedIds.push(toObjectId);
      if (result.paging?.next) {
        partialById.set(id, associatedIds);
        pendingInputs.push({ id, after: result.paging.next.after });
      } else {
        completeById.set(id, joinIds(associatedIds));
      }
    }
    for (const { category, subCategory, context: errorContext } of errors) {
      if (category !== "OBJECT_NOT_FOUND") omissionCause = "failed";
      if (!subCategory?.endsWith("NO_ASSOCIATIONS_FOUND")) continue;
      for (const id of [errorContext?.fromObjectId ?? []].flat().map(String))
        completeById.set(id, joinIds(partialById.get(id) ?? []));
    }
  }
  return { byId: completeById, omissionCause };
}

/** Adds one notice per cause, listing all affected association types. */
export function addAssociationNotices(
  { object, context }: ObjectSync,
  associations: readonly Associations[],
): void {
  for (const cause of ["scope", "unavailable", "failed"] as const) {
    const types = associations.filter(({ omissionCause }) => omissionCause === cause).map(({ to }) => to);
    if (types.length === 0) continue;
    const description = `links from ${object.noun.many} to ${listFormat.format(types)}`;
    const ignoreHint = `set ${listFormat.format(types.map((to) => `associations.${to}`))} to ignored`;
    const message = {
      scope: `The token may not read the ${description} (403), so they keep their last values. Give it the read scope of each, or ${ignoreHint}.`,
      unavailable: `HubSpot does not offer the ${description}, so they keep their last values. To stop asking, ${ignoreHint}.`,
      failed: `HubSpot could not read some ${description}, so they keep their last values until the next sweep.`,
    }[cause];
    context.addNotice({ code: "not-reported", message });
  }
}
