import { OWNERS, PIPELINES, SCHEMAS } from "./catalog.ts";
import { LEGACY_FEEDS } from "./legacy.ts";
import { type BatchBody, listRecords, readAssociations, readBatch } from "./objects.ts";
import { createErrorResponse, type Portal, type RecordedRequest, type SimulatedResponse } from "./portal.ts";
import { type SearchBody, searchRecords } from "./search.ts";

const NOT_FOUND = createErrorResponse(404, "NOT_FOUND");

/** Routes an authorized request. `requestIndex` determines the order of tied search results. */
export function routeRequest(
  portal: Portal,
  { path, query, body }: RecordedRequest,
  requestIndex: number,
): SimulatedResponse {
  const { behavior } = portal;
  if (behavior.numberedApisRetired && !path.includes("/2026-09")) return createErrorResponse(410, "GONE");
  const legacy = LEGACY_FEEDS[path];
  if (legacy) return behavior.legacyFeeds ? legacy(portal, query) : NOT_FOUND;
  if (path === "/crm-object-schemas/2026-09/schemas") return { body: { results: SCHEMAS } };
  if (path === "/crm/owners/2026-09") {
    if (behavior.missingScopes.includes("owners")) return createErrorResponse(403, "MISSING_SCOPES");
    return {
      body: {
        results: OWNERS.filter(({ archived }) => String(archived) === (query.get("archived") ?? "false")),
      },
    };
  }

  const dated = /^\/crm\/(\w+)\/2026-09\/([^/]+)\/?(.*)$/.exec(path);
  const [, family, type, rest = ""] = dated ?? /^\/crm\/v[34]\/(\w+)\/([^/]+)\/?(.*)$/.exec(path) ?? [];
  if (!type) return NOT_FOUND;
  if (!behavior.datedEngagements && path.includes("/engagements") && (dated || rest === "search"))
    return NOT_FOUND;
  const store = portal.getReadableStore(type);
  if (family === "properties") {
    const level = query.get("dataSensitivity") ?? "non_sensitive";
    const all = store.properties.map((item) => ({
      type: "string",
      dataSensitivity: "non_sensitive",
      ...item,
    }));
    return { body: { results: all.filter(({ dataSensitivity }) => dataSensitivity === level) } };
  }
  if (family === "pipelines") return { body: { results: PIPELINES } };
  if (family === "associations") {
    const [to = ""] = rest.split("/");
    if (behavior.missingScopes.includes(to)) return createErrorResponse(403, "MISSING_SCOPES");
    return readAssociations(store, to, body as BatchBody, behavior);
  }
  if (rest === "search") return searchRecords(store, body as SearchBody, behavior, requestIndex);
  if (rest === "batch/read")
    return readBatch(store, body as BatchBody, query.get("archived") === "true", behavior);
  return rest === "" ? listRecords(store, query) : NOT_FOUND;
}
