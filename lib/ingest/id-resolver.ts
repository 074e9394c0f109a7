import type { CatalogDraft } from "#lib/catalog/catalog-draft.ts";
import type { Write } from "#lib/storage/collection.ts";
import { EntityKeyAllocator } from "#lib/storage/entities.ts";
import type { VersionStore } from "#lib/storage/version-store.ts";
import type { ConflictHandler } from "./dated-rows.ts";
import { findIdGroups, type GroupMember, getIdsByEntity, type IdGroup } from "./id-groups.ts";
import { listEverListed } from "./listed-ids.ts";
import { regroupEntities } from "./regroup-entities.ts";
import type { Cells } from "./row-mapper.ts";

/**
 * Maps a batch's ids to entity keys. An id in a group goes to the member that holds the group's history, so that
 * the batch's counts show no false joiner or leaver. That is a heuristic, which `regroup` corrects.
 */
export class IdResolver {
  readonly keyAllocator: EntityKeyAllocator;
  private readonly write: Write;
  private readonly draft: CatalogDraft;
  private readonly versions: VersionStore;
  /** `new`: only new ids can be in a group, because the collection has none so far. */
  private readonly variantSearch: "none" | "new" | "all";
  private readonly groups = new Map<number, IdGroup>();
  /** For each group member that this batch has used: the id whose rows it receives. */
  private readonly claims = new Map<number, string>();

  constructor(
    write: Write,
    draft: CatalogDraft,
    versions: VersionStore,
    variantSearch: IdResolver["variantSearch"],
  ) {
    this.write = write;
    this.draft = draft;
    this.versions = versions;
    this.variantSearch = variantSearch;
    this.keyAllocator = new EntityKeyAllocator(write);
  }

  isClaimed(entity: number): boolean {
    return this.claims.has(entity);
  }

  /** True if the batch has rows for another member of the group of `entity`. */
  hasOtherGroupId(entity: number): boolean {
    return (
      this.groups.get(entity)?.some((other) => other.entity !== entity && this.claims.has(other.entity)) ??
      false
    );
  }

  /** `hasRow` tells whether the batch already has a row for an entity. */
  async resolveIds(
    ids: ReadonlySet<string>,
    hasRow: (entity: number) => boolean = () => false,
  ): Promise<Map<string, number>> {
    const keys = await this.keyAllocator.allocateKeys(ids);
    const searchesAll = this.variantSearch === "all" || this.versions.timeline.sourceIdField !== undefined;
    const searchedIds = [...keys].flatMap(([id, entity]) =>
      searchesAll || this.keyAllocator.newKeys.has(entity) ? id : [],
    );
    if (this.variantSearch === "none" || searchedIds.length === 0) return keys;
    const groups = await this.findGroups(searchedIds);
    if (groups.size === 0) return keys;

    await this.versions.insertBuffer.flush();
    const withHistory = new Set(
      (await listEverListed(this.write, groups.keys())).map(({ entity }) => entity),
    );
    const groupedKeys = [...keys].filter(([, entity]) => groups.has(entity));
    // An id whose own entity has a history claims it before any variant can.
    groupedKeys.sort(([, a], [, b]) => Number(withHistory.has(b)) - Number(withHistory.has(a)));
    for (const [id, ownEntity] of groupedKeys) {
      const members = (groups.get(ownEntity) as IdGroup).map(({ entity }) => entity);
      const holders = members.filter((entity) => withHistory.has(entity));
      const candidates = [...(holders.length === 1 ? holders : []), ownEntity, ...members];
      const entity =
        candidates.find((candidate) => this.claims.get(candidate) === id) ??
        candidates.find((candidate) => !this.claims.has(candidate) && !hasRow(candidate)) ??
        ownEntity;
      this.claims.set(entity, id);
      keys.set(id, entity);
    }
    return keys;
  }

  /** Adds the source id cell to the cells of a group member. It is empty for the entity's own id. */
  addSourceId(entity: number, id: string, cells: Cells): Cells {
    const member = this.groups.get(entity)?.find((candidate) => candidate.entity === entity) as
      | GroupMember
      | undefined;
    if (!member) return cells;
    const fields = [...cells.fields, this.versions.timeline.sourceIdField as number];
    return { ...cells, fields, cells: [...cells.cells, id === member.id ? "" : id] };
  }

  /** Includes the groups of `entities` in `regroup`, because the batch replaces rows that may have named them. */
  async includeGroups(entities: Iterable<number>): Promise<void> {
    if (this.variantSearch !== "all") return;
    await this.findGroups([...(await getIdsByEntity(this.write, entities)).values()]);
  }

  /** Moves the batch's rows to the right members of their groups. Returns true if it moved any. */
  async regroup(onConflict?: ConflictHandler): Promise<boolean> {
    // A merge is affected even by unchanged rows: when one of its ids leaves, the other's rows take over.
    if (this.merges.length > 0) await this.findGroups([]);
    return regroupEntities(
      this.write,
      this.versions,
      this.groups,
      this.merges,
      this.draft.distinctVariantSets,
      onConflict,
    );
  }

  private get merges() {
    return this.write.state.catalog.entityMerges ?? [];
  }

  private async findGroups(ids: readonly string[]): Promise<Map<number, IdGroup>> {
    const groups = await findIdGroups(this.write, ids, this.merges);
    if (groups.size > 0) this.versions.timeline.sourceIdField = this.draft.registerSourceIdField();
    for (const [entity, group] of groups) this.groups.set(entity, group);
    return groups;
  }
}
