import { z } from "zod";
import { ignoreStatuses } from "#lib/connectors/http.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { API_VERSION, type HubspotApi } from "./api.ts";
import type { SelectedObject } from "./config.ts";
import { findBuiltInObject, STANDARD_OBJECTS } from "./objects.ts";

const schemasSchema = z.object({
  results: z.array(
    z.object({
      name: z.string(),
      objectTypeId: z.string().regex(/^\d+-\d+$/),
      labels: z.object({ singular: z.string().nullish(), plural: z.string().nullish() }).nullish(),
      archived: z.boolean().nullish(),
    }),
  ),
});

/** Lists the account's custom objects. Returns undefined if the token lacks the scope. */
async function fetchCustomObjects(api: HubspotApi): Promise<SelectedObject[] | undefined> {
  const request = api.requestPath(`/crm-object-schemas/${API_VERSION}/schemas`, schemasSchema);
  return (await request.catch(ignoreStatuses(403)))?.results
    .filter(({ archived }) => !archived)
    .map(({ name, objectTypeId, labels }) => ({
      part: name.toLowerCase(),
      type: objectTypeId,
      noun: { one: labels?.singular || name, many: labels?.plural || name },
    }));
}

/**
 * Resolves object names; each collection keeps the name given. A custom object is identified by its name,
 * `p_name` or type id, and `custom` selects all of them. Only custom objects require an API request.
 */
export async function resolveObjects(
  api: HubspotApi,
  names: readonly string[],
  knownObjects: readonly SelectedObject[] = [],
): Promise<SelectedObject[]> {
  const selectedByType = new Map<string, SelectedObject>();
  // A previously selected object keeps its collection, regardless of the name given.
  const selectObject = (object: SelectedObject): void => {
    if (!selectedByType.has(object.type))
      selectedByType.set(object.type, knownObjects.find(({ type }) => type === object.type) ?? object);
  };
  let customObjects: SelectedObject[] | undefined;
  for (const text of names.map((candidate) => candidate.trim().toLowerCase()).filter(Boolean)) {
    const part = /^\d+-\d+$/.test(text) ? text : text.replace(/[\s-]+/g, "_");
    const object = knownObjects.find((candidate) => candidate.part === part) ?? findBuiltInObject(part);
    if (object) {
      selectObject({ part, type: object.type, noun: object.noun });
      continue;
    }
    customObjects ??= await fetchCustomObjects(api);
    const match = customObjects?.find((candidate) =>
      [candidate.part, `p_${candidate.part}`, candidate.type].includes(part),
    );
    if (match) selectObject({ ...match, part });
    else if (part === "custom" && customObjects)
      for (const candidate of customObjects)
        selectObject(
          findBuiltInObject(candidate.part) ? { ...candidate, part: `p_${candidate.part}` } : candidate,
        );
    else throw createUnknownObjectError(text, customObjects);
  }
  if (selectedByType.size === 0)
    throw new FieldtrailError("input", "Choose at least one object, such as contacts.");
  return [...selectedByType.values()];
}

function createUnknownObjectError(
  text: string,
  customObjects: readonly SelectedObject[] | undefined,
): FieldtrailError {
  const names = [...STANDARD_OBJECTS.keys(), ...(customObjects ?? []).map(({ part }) => part)];
  const hint = customObjects ? "" : " For custom objects, give the token the scope crm.schemas.custom.read.";
  return new FieldtrailError(
    "input",
    `There is no HubSpot object "${text}". Choose from ${names.join(", ")}.${hint}`,
  );
}
