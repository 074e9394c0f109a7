/** Reads one round of the `users/delta` query. */
import { z } from "zod";
import { FieldtrailError } from "#lib/errors.ts";
import type { GraphApi } from "./graph-api.ts";

const referenceShape = { id: z.string().min(1), "@removed": z.unknown().optional() };
const entrySchema = z.looseObject({
  ...referenceShape,
  "manager@delta": z.array(z.object(referenceShape)).nullish(),
});
export const pageSchema = z
  .object({
    value: z.array(entrySchema),
    "@odata.nextLink": z.string().optional(),
    "@odata.deltaLink": z.string().optional(),
  })
  .refine((page) => page["@odata.nextLink"] ?? page["@odata.deltaLink"]);

export interface UserChange {
  isRemoved: boolean;
  /** By index in the selected properties. `null` means that no entry contained the property. */
  values: (string | null)[];
}

export interface DeltaRound {
  changesById: Map<string, UserChange>;
  deltaLink: string;
}

export function buildInitialLink(properties: readonly string[]): string {
  return `/v1.0/users/delta?$select=${["id", ...properties].join(",")}`;
}

/** Follows the pages from `startLink`. A user can appear on several pages, so entries are merged by id. */
export async function readDeltaRound(
  api: GraphApi,
  startLink: string,
  properties: readonly string[],
  onProgress: (userCount: number) => void,
): Promise<DeltaRound> {
  const changesById = new Map<string, UserChange>();
  for (let link = startLink; ;) {
    const page = await api.getJson(link, pageSchema);
    for (const entry of page.value) {
      const change = changesById.getOrInsertComputed(entry.id, () => ({
        isRemoved: false,
        values: properties.map(() => null),
      }));
      applyEntry(change, entry, properties);
    }
    onProgress(changesById.size);
    const nextLink = page["@odata.nextLink"];
    if (!nextLink) return { changesById, deltaLink: page["@odata.deltaLink"] as string };
    if (nextLink === link)
      throw new FieldtrailError(
        "source",
        "Microsoft Graph returned a page that links to itself. Try again later.",
      );
    link = nextLink;
  }
}

function applyEntry(
  change: UserChange,
  entry: z.infer<typeof entrySchema>,
  properties: readonly string[],
): void {
  change.isRemoved = entry["@removed"] !== undefined;
  for (const [index, property] of properties.entries()) {
    if (property === "manager") {
      const references = entry["manager@delta"];
      if (references !== undefined)
        change.values[index] = resolveManager(references ?? [], change.values[index]);
    } else if (entry[property] !== undefined) {
      change.values[index] = String(entry[property] ?? "");
    }
  }
}

/** A reassignment can arrive as two entries in either order, so removing the former manager keeps the new one. */
function resolveManager(
  references: readonly { id: string; "@removed"?: unknown }[],
  currentId: string | null | undefined,
): string {
  const addedId = references.findLast((reference) => reference["@removed"] === undefined)?.id;
  const keepsCurrent = references.length > 0 && references.every(({ id }) => id !== currentId);
  return addedId ?? (keepsCurrent ? (currentId ?? "") : "");
}
