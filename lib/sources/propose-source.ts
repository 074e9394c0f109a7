import { normalizeName } from "#lib/catalog/catalog.ts";
import { getCurrentFields } from "#lib/catalog/fields.ts";
import { fileOptionsSchema, type InputFile, inspectFile } from "#lib/connectors/files/index.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { acceptsFiles } from "./import-plan.ts";
import { toRejectedFile } from "./preview.ts";
import { listSources } from "./registry.ts";

const DEFAULT_NAME = "employees";
/** The minimum share of a file's columns that a source must already have. */
const MIN_KNOWN_SHARE = 0.5;

async function readColumnKeys(files: readonly InputFile[]): Promise<Set<string>> {
  for (const file of files) {
    const inspection = await inspectFile(file, {}, []).catch(toRejectedFile);
    if ("columns" in inspection) return new Set(inspection.columns.map(({ name }) => normalizeName(name)));
  }
  return new Set();
}

/** Returns the source whose columns best match the first readable file's, or else an unused name. */
export async function proposeSource(
  services: Pick<StorageServices, "getCollection" | "metadata">,
  files: readonly InputFile[],
): Promise<string> {
  const sources = listSources(services);
  const fileSources = sources.filter(({ kind }) => acceptsFiles(kind));
  const columnKeys = fileSources.length > 0 ? await readColumnKeys(files) : new Set<string>();
  let best: { name: string; similarity: number } | undefined;
  for (const { name, config, collections } of fileSources) {
    const idKeys = new Set(fileOptionsSchema.parse(config).id?.map(normalizeName));
    const state = await services.getCollection(collections[0]?.id ?? 0).getState();
    const sourceKeys = idKeys.union(new Set(getCurrentFields(state).map(({ key }) => key)));
    const sharedCount = sourceKeys.intersection(columnKeys).size;
    const similarity = sharedCount / sourceKeys.union(columnKeys).size;
    const isMatch = idKeys.isSubsetOf(columnKeys) && sharedCount >= columnKeys.size * MIN_KNOWN_SHARE;
    if (isMatch && similarity > (best?.similarity ?? 0)) best = { name, similarity };
  }
  let unusedName = DEFAULT_NAME;
  for (let suffix = 2; sources.some(({ name }) => name === unusedName); suffix++)
    unusedName = `${DEFAULT_NAME}-${suffix}`;
  return best?.name ?? unusedName;
}
