/** Fetches the definitions of an object's properties. */
import { z } from "zod";
import { ignoreStatuses } from "#lib/connectors/http.ts";
import type { HubspotApi, RequestParameters } from "./api.ts";
import { readTypeOrSubtypes } from "./engagements.ts";

const propertySchema = z.object({
  name: z.string(),
  label: z.string().nullish(),
  type: z.string().nullish(),
  fieldType: z.string().nullish(),
  hubspotDefined: z.boolean().nullish(),
  showCurrencySymbol: z.boolean().nullish(),
  numberDisplayHint: z.string().nullish(),
  calculated: z.boolean().nullish(),
  calculationFormula: z.string().nullish(),
  referencedObjectType: z.string().nullish(),
  dataSensitivity: z.string().nullish(),
  options: z.array(z.object({ value: z.coerce.string(), label: z.string().nullish() })).nullish(),
});
export type Property = z.infer<typeof propertySchema>;

const responseSchema = z.object({ results: z.array(propertySchema) });

export async function fetchProperties(
  api: HubspotApi,
  type: string,
  query?: RequestParameters["query"],
): Promise<Property[]> {
  const responses = await readTypeOrSubtypes(type, (routeType) =>
    api.requestCrm("properties", routeType, responseSchema, { query }),
  );
  return responses.flatMap(({ results }) => results);
}

/** HubSpot lists sensitive properties only when queried by level, and only on some plans. */
export async function fetchSensitiveProperties(api: HubspotApi, type: string): Promise<Property[]> {
  const levels = ["sensitive", "highly_sensitive"].map(async (dataSensitivity) => {
    const properties = await fetchProperties(api, type, { dataSensitivity }).catch(ignoreStatuses(400, 403));
    return (properties ?? []).map((property) => ({
      ...property,
      dataSensitivity: property.dataSensitivity ?? dataSensitivity,
    }));
  });
  return (await Promise.all(levels)).flat();
}
