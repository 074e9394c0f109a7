/** The API checks that run before credentials or an object selection are saved. */

import type { TestContext } from "#lib/connectors/connector.ts";
import { ignoreStatuses } from "#lib/connectors/http.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { HubspotApi } from "./api.ts";
import type { SelectedObject } from "./config.ts";
import { readTypeOrSubtypes } from "./engagements.ts";
import { listRecords } from "./listing.ts";
import { getObjectType } from "./objects.ts";
import { recordPageSchema } from "./records.ts";

export async function checkObjectAccess(api: HubspotApi, objects: readonly SelectedObject[]): Promise<void> {
  const forbiddenObjects: string[] = [];
  for (const { type, noun, scope } of objects.map(getObjectType)) {
    const page = await listRecords(api, type, undefined, { limit: 1 }).next().catch(ignoreStatuses(403));
    if (!page) forbiddenObjects.push(`${noun.many} (scope ${scope})`);
  }
  if (forbiddenObjects.length === 0) return;
  const message = `The token may not read ${forbiddenObjects.join(", ")}. Add the scopes in HubSpot, or leave these objects out.`;
  throw new FieldtrailError("input", message);
}

/** Rejects credentials of another account, whose records would mix with the stored ones. */
export async function checkSameAccount(
  api: HubspotApi,
  objects: readonly SelectedObject[],
  { listSampleIds }: TestContext,
): Promise<void> {
  let hasStoredRecords = false;
  for (const { part, type } of objects) {
    const ids = await listSampleIds(part);
    if (ids.length === 0) continue;
    if (await hasAnyRecord(api, type, ids)) return;
    hasStoredRecords = true;
  }
  if (!hasStoredRecords) return;
  throw new FieldtrailError(
    "input",
    "These credentials belong to another HubSpot account. Connect that account as a new source.",
  );
}

/** Whether the account contains any record from a sample of `ids`. */
async function hasAnyRecord(api: HubspotApi, type: string, ids: readonly string[]): Promise<boolean> {
  const stride = Math.ceil(ids.length / 100);
  const inputs = ids.filter((_, i) => i % stride === 0).map((id) => ({ id }));
  const json = { inputs, properties: ["hs_object_id"] };
  const responses = await readTypeOrSubtypes(type, (routeType) =>
    api.requestCrm("objects", `${routeType}/batch/read`, recordPageSchema, { json }),
  );
  return responses.some(({ results }) => results.length > 0);
}
