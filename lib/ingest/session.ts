import { isDeepStrictEqual } from "node:util";
import type { Field } from "#lib/catalog/catalog.ts";
import { CatalogDraft, type PolicyOverrides } from "#lib/catalog/catalog-draft.ts";
import type { Write } from "#lib/storage/collection.ts";
import type { CommitEvent } from "#lib/storage/state.ts";
import { VersionStore } from "#lib/storage/version-store.ts";
import type { IngestBatch, SnapshotBatch } from "./batch.ts";
import { resolveTypesAfterCommit } from "./edit-fields.ts";
import { listNumericVariantSets } from "./id-groups.ts";
import { IdResolver } from "./id-resolver.ts";
import { inheritPoliciesByHeader } from "./inherited-policies.ts";
import { RowMapper } from "./row-mapper.ts";
import { StatedValueStore } from "./stated-values.ts";
import { IngestStats } from "./stats.ts";

export interface IngestOptions extends PolicyOverrides {
  /** Returns true for ids that must never be stored. Their rows are dropped. */
  isErased?: (id: string) => boolean;
  /** Replaces a value that names an erased person. `field` is undefined for the author of a change. */
  maskReference?: (value: string, field?: Field) => string;
  /** Identifies the values that `maskReference` replaces. Cached rows that were stored under another key are parsed. */
  maskKey?: string;
}

/** Estimates the total row count from the fraction of the input that has been read. */
export function estimateProgress(
  { label, getReadFraction }: Pick<SnapshotBatch, "label" | "getReadFraction">,
  done: number,
) {
  const fraction = getReadFraction?.();
  return { label, done, ...(fraction && { total: Math.max(done, Math.round(done / fraction)) }) };
}

function getVariantSearch({ state }: Write, batch: IngestBatch): "none" | "new" | "all" {
  if (batch.type === "feed") return "none";
  // Variants within the first import are distinct entities by definition.
  if (!batch.matchesIdVariants || state.head === 0)
    return state.catalog.entityMerges?.length ? "all" : "none";
  return batch.replace ? "all" : "new";
}

/** The state that every batch type needs between its first row and its commit. */
export class IngestSession {
  readonly write: Write;
  private readonly batch: IngestBatch;
  readonly draft: CatalogDraft;
  readonly rowMapper: RowMapper;
  readonly ids: IdResolver;
  readonly versions: VersionStore;
  readonly statedValues: StatedValueStore;
  readonly stats: IngestStats;
  readonly options: IngestOptions;

  constructor(write: Write, batch: IngestBatch, options: IngestOptions) {
    this.write = write;
    this.batch = batch;
    this.options = options;
    this.draft = new CatalogDraft(write.state.catalog, batch.tracking, options);
    this.rowMapper = new RowMapper(
      this.draft,
      batch.type !== "feed" && batch.open === true,
      options.maskReference,
    );
    this.stats = new IngestStats(this.draft);
    for (const column of batch.columns ?? []) this.draft.resolveField(column);
    const at = batch.type === "snapshot" && batch.at !== "now" ? batch.at : Infinity;
    if (batch.type !== "feed")
      this.stats.notices.push(...inheritPoliciesByHeader(this.draft, write.state, at));
    this.versions = new VersionStore(write);
    this.ids = new IdResolver(write, this.draft, this.versions, getVariantSearch(write, batch));
    this.statedValues = new StatedValueStore(write, this.rowMapper, this.draft, this.ids.keyAllocator);
  }

  /** True if the rows of `id` must be dropped. It counts them for a notice. */
  readonly isErased = (id: string): boolean => {
    const isErased = this.options.isErased?.(id) ?? false;
    if (isErased) this.stats.erasedRowCount++;
    return isErased;
  };

  async storeStatedValues(): Promise<void> {
    this.stats.counts.statements = await this.statedValues.storeValues(
      this.batch.statedValues ?? [],
      this.options.isErased ?? (() => false),
    );
  }

  /** Commits the data, catalog, cursors and `event`. Does nothing if none has changed. */
  async commit(event?: CommitEvent): Promise<void> {
    const { state, job } = this.write;
    const stated = this.stats.counts.statements > 0;
    const captures = this.versions.hasWritten || this.ids.keyAllocator.hasWritten || stated;
    if (state.head === 0 && this.batch.type !== "feed" && this.batch.matchesIdVariants)
      for (const variantSet of await listNumericVariantSets(this.write))
        this.draft.distinctVariantSets.add(variantSet);
    const nextCatalog = resolveTypesAfterCommit(this.write, {
      event,
      catalog: {
        ...this.draft.buildCatalog(),
        hasStatements: state.catalog.hasStatements || stated,
        hasFeed: state.catalog.hasFeed || this.batch.type === "feed",
      },
    });
    const catalog = isDeepStrictEqual(nextCatalog, state.catalog) ? undefined : nextCatalog;
    const merged = { ...state.cursors, ...this.batch.cursors };
    const cursors = JSON.stringify(merged) === JSON.stringify(state.cursors) ? undefined : merged;
    if (!captures && !catalog && !cursors && !event) return;
    job.signal.throwIfAborted();
    await this.write.commit({ captures, catalog, cursors, event });
  }
}
