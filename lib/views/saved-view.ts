/** A saved view is the URL of a page and the name of that page's export. It stores no rows. */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import type { SingleRole } from "#lib/catalog/field-roles.ts";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";

const savedViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  ownerId: z.string(),
  isShared: z.boolean(),
  collectionId: z.int(),
  /** The encoded path below the collection's path, such as `/changes`. */
  page: z.string(),
  query: z.string(),
  /** A key of the export registry. */
  exportName: z.string(),
  /** The parameters that the page has in its path, and the export in its query string. */
  exportParams: z.record(z.string(), z.string()),
});
export type SavedView = z.infer<typeof savedViewSchema>;

export const savedViewDocuments: DocumentKind<SavedView> = { name: "saved-view", schema: savedViewSchema };

export function buildViewPath({ page, query }: SavedView, collectionName: string): string {
  return `/c/${encodeURIComponent(collectionName)}${page}${query && `?${query}`}`;
}

export function buildExportQuery({ query, exportParams }: SavedView): URLSearchParams {
  const params = new URLSearchParams(query);
  for (const [name, value] of Object.entries(exportParams)) params.set(name, value);
  return params;
}

export function listParameterValues(view: SavedView, parameters: readonly string[]): string[] {
  const query = buildExportQuery(view);
  return parameters.flatMap((name) => query.getAll(name));
}

/** Returns the name of the second collection of a reconciliation. */
export function findLinkedName(view: SavedView): string | undefined {
  return listParameterValues(view, ["with"])[0];
}

/** The URL parameters that hold an entity id. */
export const ENTITY_PARAMETERS = ["id", "focus", "person"];

/** The URL parameters that hold a date, a field, a collection, a unit or a fixed choice. Any other can hold personal data. */
const IMPERSONAL_PARAMETERS = new Set(
  `by change check columns computed decision direction dismissed event everyone field from initial kind known lanes layer
  maxSpan measure minSpan on only openings pairs range recordedFrom recordedTo reported review since size sort timing to
  type unfold unit until view vs who with`.split(/\s+/),
);

/** Whether a filter of `view` can hold a field value or a search text. */
export function hasValueFilter(view: SavedView): boolean {
  return buildExportQuery(view)
    .keys()
    .some((name) => !IMPERSONAL_PARAMETERS.has(name) && !ENTITY_PARAMETERS.includes(name));
}

/** Returns a name without the author's text, such as `Events: promotion`. */
export function buildDefaultName(view: SavedView): string {
  const choices = listParameterValues(view, ["field", "by", "event", "check", "kind", "who", "range"]);
  return [formatExportName(view.exportName), choices.join(", ")].filter(Boolean).join(": ");
}

/** The keys of the export registry that differ from their page's terms. */
const EXPORT_LABELS = new Map(
  Object.entries({
    org: "Org chart",
    review: "Payroll review",
    quality: "Data quality",
    reconciliation: "Comparison",
    pairs: "Value changes",
  }),
);

export function formatExportName(name: string): string {
  return EXPORT_LABELS.get(name) ?? name.replace(/^./, (letter) => letter.toUpperCase());
}

/** Lists the values of `group`, except on the directory, where it is a field id. */
export function listGroupValues(view: SavedView): string[] {
  return view.exportName === "directory" ? [] : listParameterValues(view, ["group"]);
}

/** Lists the roles on whose fields `view` filters without naming them. Groups are departments unless `by` is set. */
export function listFilteredRoles(view: SavedView): SingleRole[] {
  const query = buildExportQuery(view);
  if (listGroupValues(view).length > 0 && !query.has("by")) query.set("department", "");
  return (["department", "location", "manager"] as const).filter((role) => query.has(role));
}

/** Whether a filter, column or grouping of `view` has the id or name of `field`. */
export function refersToField(view: SavedView, { id, name }: Pick<Field, "id" | "name">): boolean {
  const filterIds = listParameterValues(view, ["is", "where"]).map((key) => key.split(":")[0]);
  const idParameters = view.exportName === "directory" ? ["columns", "sort", "group"] : ["field"];
  const listedIds = listParameterValues(view, idParameters).flatMap((ids) =>
    ids.replace(/^-/, "").split(","),
  );
  return (
    listParameterValues(view, ["field", "by"]).includes(name) ||
    [...filterIds, ...listedIds].includes(`${id}`)
  );
}
