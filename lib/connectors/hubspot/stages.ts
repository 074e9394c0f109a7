/** Pipelines and stages, whose labels the property definitions omit. */
import { z } from "zod";
import { ignoreStatuses } from "#lib/connectors/http.ts";
import { API_VERSION, type HubspotApi } from "./api.ts";
import type { Property } from "./properties.ts";
import { idSchema } from "./records.ts";

const namedSchema = z.object({ id: idSchema, label: z.string().nullish() });
const responseSchema = z.object({
  results: z.array(namedSchema.extend({ stages: z.array(namedSchema).default([]) })),
});
export type Pipeline = z.infer<typeof responseSchema>["results"][number];

const PIPELINE = /^(hs_)?pipeline$/;
const STAGE = /^(dealstage|hs_pipeline_stage)$/;

export function needsPipelines({ name, options }: Property): boolean {
  return !options?.length && (PIPELINE.test(name) || STAGE.test(name));
}

/** Returns no pipelines for an object that has none; pages then show the ids. */
export async function fetchPipelines(api: HubspotApi, type: string): Promise<Pipeline[]> {
  const request = api.requestPath(`/crm/pipelines/${API_VERSION}/${type}`, responseSchema);
  return (await request.catch(ignoreStatuses(400, 403, 404)))?.results ?? [];
}

export function addPipelineOptions(property: Property, pipelines: readonly Pipeline[]): Property {
  if (!needsPipelines(property)) return property;
  const named = STAGE.test(property.name) ? pipelines.flatMap(({ stages }) => stages) : pipelines;
  return { ...property, options: named.map(({ id, label }) => ({ value: id, label })) };
}
