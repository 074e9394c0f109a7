/** URL path builders. Names and ids are user input, so each is encoded as one path segment. */

export type CollectionPage =
  | "overview"
  | "headcount"
  | "headcount/restatement"
  | "org"
  | "events"
  | "changes"
  | "changes/movements"
  | "compare"
  | "review"
  | "quality"
  | "reconcile"
  | "fields";

export function buildCollectionPath(name: string, page?: CollectionPage): string {
  return `/c/${encodeURIComponent(name)}${page ? `/${page}` : ""}`;
}

/**
 * Browsers normalize the segments `.` and `..` even when encoded, so a space is appended. Ids and names are
 * trimmed when parsed.
 */
function encodeSegment(text: string): string {
  return encodeURIComponent(/^\.\.?$/.test(text) ? `${text} ` : text);
}

export function buildEntityPath(name: string, id: string, knownOn?: string): string {
  return `${buildCollectionPath(name)}/e/${encodeSegment(id)}${knownOn ? `?known=${knownOn}` : ""}`;
}

export function buildFieldPath(name: string, field: string): string {
  return `${buildCollectionPath(name, "fields")}/${encodeSegment(field)}`;
}

export function buildAdminSourcePath(source: string): string {
  return `/admin/sources/${encodeURIComponent(source)}`;
}

export function buildAdminCollectionPath(
  name: string,
  page: "fields" | "snapshots" | "merges" | "display" | "links" | "erase",
): string {
  return `/admin/c/${encodeURIComponent(name)}/${page}`;
}
