/** The three metadata endpoints that describe an account's fields. */
import { z } from "zod";
import { ignoreStatuses } from "#lib/connectors/http.ts";
import type { BamboohrApi } from "./api.ts";

const textSchema = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((value) => String(value ?? "").trim());
/** `4357`, `"4357"` and `"4357.0"` identify the same field. */
const fieldIdSchema = textSchema.transform((value) => value.replace(/\.0$/, ""));

const metaFieldSchema = z.object({
  id: fieldIdSchema,
  name: textSchema,
  type: textSchema,
  alias: textSchema,
  deprecated: z.unknown().optional(),
});
export type MetaField = z.infer<typeof metaFieldSchema>;

const metaTableSchema = z.object({ alias: textSchema, fields: z.array(metaFieldSchema).catch([]) });
export type MetaTable = z.infer<typeof metaTableSchema>;

const datasetFieldSchema = z.object({
  name: z.string(),
  label: textSchema,
  parentType: textSchema,
  parentName: textSchema,
  entityName: textSchema,
});
export type DatasetField = z.infer<typeof datasetFieldSchema>;

export interface AccountMetadata {
  fields: MetaField[];
  tables: MetaTable[];
  /** Empty for the report reader. */
  dataset: DatasetField[];
}

/**
 * An empty response is invalid: without field metadata, fields would be matched and classified by name only.
 */
export function fetchMetaFields(api: BamboohrApi): Promise<MetaField[]> {
  return api.getJson("/v1/meta/fields", z.array(metaFieldSchema).min(1));
}

export async function fetchAccountMetadata(
  api: BamboohrApi,
  reader: { fetchFieldMetadata(api: BamboohrApi): Promise<DatasetField[]> },
): Promise<AccountMetadata> {
  return {
    fields: await fetchMetaFields(api),
    tables: (await api.getJson("/v1/meta/tables", z.array(metaTableSchema)).catch(ignoreStatuses(404))) ?? [],
    dataset: await reader.fetchFieldMetadata(api),
  };
}

const datasetPageSchema = z.object({
  pagination: z.object({ total_pages: z.coerce.number() }).partial().nullish(),
  fields: z.array(datasetFieldSchema),
});

export async function fetchDatasetFields(api: BamboohrApi): Promise<DatasetField[]> {
  const byName = new Map<string, DatasetField>();
  for (let page = 1; ; page++) {
    const path = `/v1_2/datasets/employee/fields?page=${page}&page_size=1000`;
    const { pagination, fields } = await api.getJson(path, datasetPageSchema);
    const previousCount = byName.size;
    for (const field of fields) byName.set(field.name, field);
    if (page >= (pagination?.total_pages ?? 1) || byName.size === previousCount) return [...byName.values()];
  }
}
