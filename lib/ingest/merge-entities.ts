/** An admin's statement that two ids are one person, and its reversal. */
import type { EntityMerge } from "#lib/catalog/catalog.ts";
import { CatalogDraft } from "#lib/catalog/catalog-draft.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { Collection, Job, Write } from "#lib/storage/collection.ts";
import { findEntityKeys } from "#lib/storage/entities.ts";
import { ImportTimeline } from "#lib/storage/import-timeline.ts";
import { VersionStore } from "#lib/storage/version-store.ts";
import { findIdGroups, type GroupMember } from "./id-groups.ts";
import { listSamePerson, regroupEntities } from "./regroup-entities.ts";
import { sanitizeText } from "./row-mapper.ts";

/** Returns `id` and its variants that are the same person, with the one that holds the history first. */
async function listVariants(write: Write, id: string): Promise<GroupMember[]> {
  const entity = (await findEntityKeys(write.db, write.scope, [id])).get(id);
  if (entity === undefined) return [];
  const timeline = new ImportTimeline(write.state);
  const { entityMerges = [] } = write.state.catalog;
  const group = timeline.sourceIdField
    ? (await findIdGroups(write, [id], entityMerges)).get(entity)
    : undefined;
  return group ? listSamePerson(write, timeline, group, entity) : [{ entity, id, variantSet: entity }];
}

/** Returns every id of the person with `id`: its variants, and the ids merged with it. Erasure must cover all. */
export async function listLinkedEntities(
  write: Write,
  id: string,
): Promise<Pick<GroupMember, "entity" | "id">[]> {
  const { entityMerges = [] } = write.state.catalog;
  const linked = new Map((await listVariants(write, id)).map((member) => [member.entity, member]));
  const groups = entityMerges.length > 0 ? await findIdGroups(write, [], entityMerges) : undefined;
  // A map's iterator also visits the entries that the loop adds.
  for (const { entity } of linked.values()) {
    const partners = entityMerges.filter((merge) => merge.includes(entity)).flat();
    for (const partner of groups?.get(entity) ?? []) {
      if (!partners.includes(partner.entity) || linked.has(partner.entity)) continue;
      for (const member of await listVariants(write, partner.id)) linked.set(member.entity, member);
    }
  }
  return [...linked.values()];
}

/** The messages name no id, because they are stored with the run, where erasure cannot find them. */
async function findVariantKeys(
  write: Write,
  id: string,
  description: string,
): Promise<[number, ...number[]]> {
  const [first, ...others] = (await listVariants(write, sanitizeText(id))).map(({ entity }) => entity);
  if (first === undefined) throw new FieldtrailError("not-found", `There is no record with ${description}.`);
  return [first, ...others];
}

async function commitMerges(write: Write, entityMerges: EntityMerge[]): Promise<void> {
  const { catalog } = write.state;
  const draft = new CatalogDraft(catalog);
  const versions = new VersionStore(write);
  versions.timeline.sourceIdField = draft.registerSourceIdField();
  const groups = await findIdGroups(write, [], [...(catalog.entityMerges ?? []), ...entityMerges]);
  await regroupEntities(write, versions, groups, entityMerges);
  await write.commit({ captures: versions.hasWritten, catalog: { ...draft.buildCatalog(), entityMerges } });
}

export function mergeEntities(collection: Collection, job: Job, oldId: string, newId: string): Promise<void> {
  return collection.write(job, async (write) => {
    const { entityMerges = [], hasFeed, hasStatements } = write.state.catalog;
    if (hasFeed || hasStatements)
      throw new FieldtrailError("input", "This source supplies its own history, so merge the records there.");
    const [oldKeys, [newKey]] = [
      await findVariantKeys(write, oldId, "the old id"),
      await findVariantKeys(write, newId, "the new id"),
    ];
    if (entityMerges.some(([from]) => oldKeys.includes(from)))
      throw new FieldtrailError("input", "The old id is already merged into another. Unmerge it first.");
    if ((await listLinkedEntities(write, sanitizeText(oldId))).some(({ entity }) => entity === newKey))
      throw new FieldtrailError("input", "The two ids are already one record.");
    await commitMerges(write, [...entityMerges, [oldKeys[0], newKey]]);
  });
}

export function unmergeEntity(collection: Collection, job: Job, oldId: string): Promise<void> {
  return collection.write(job, async (write) => {
    const { entityMerges = [] } = write.state.catalog;
    const oldKeys = await findVariantKeys(write, oldId, "that id");
    const remaining = entityMerges.filter(([from]) => !oldKeys.includes(from));
    if (remaining.length === entityMerges.length)
      throw new FieldtrailError("input", "That id is not merged into another.");
    await commitMerges(write, remaining);
  });
}
