/** The in-memory state of a HubSpot source. Losing it only causes redundant requests. */
import type { Account } from "./account.ts";
import { CommittedHitCache } from "./committed-hit-cache.ts";
import type { Owners } from "./owners.ts";
import type { Property } from "./properties.ts";
import type { Pipeline } from "./stages.ts";

/** How long polls reuse rarely changing metadata. */
const METADATA_TTL_MS = 600_000;

class CachedMetadata<T> {
  private entry?: { value: T; loadedAt: number };

  /** Only a poll uses the cached value; a requested sync always calls `fetchValue`. */
  async getValue(context: { mode: string; now(): number }, fetchValue: () => Promise<T>): Promise<T> {
    if (!this.entry || context.mode !== "poll" || context.now() - this.entry.loadedAt >= METADATA_TTL_MS)
      this.entry = { value: await fetchValue(), loadedAt: context.now() };
    return this.entry.value;
  }
}

export class ObjectState {
  readonly committedHits = new CommittedHitCache();
  readonly sensitiveProperties = new CachedMetadata<Property[]>();
  readonly pipelines = new CachedMetadata<Pipeline[]>();
  /** After a legacy feed fails, search replaces it until this time. */
  readonly feedRetryAt = { recent: 0, modifiedAfter: 0 };
  /**
   * The time at which the realtime stream last had no unread changes. An idle poll commits nothing, so this
   * can be later than the cursor.
   */
  caughtUpAt = 0;
  /** Whether this process has sent the object's columns, which updates their types and default policies. */
  hasDeclaredColumns = false;
}

export class SourceState {
  account?: Account;
  readonly owners = new CachedMetadata<Owners>();
  private readonly objects = new Map<string, ObjectState>();

  getObjectState(part: string): ObjectState {
    return this.objects.getOrInsertComputed(part, () => new ObjectState());
  }
}
