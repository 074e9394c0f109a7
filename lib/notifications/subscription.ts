/**
 * A subscription stores rows only as keyed hashes, and no message is stored at all. Each attempt builds its message
 * from the view as the recipient may read it then, so policies, scopes and erasure apply without further work.
 */
import { z } from "zod";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";

export const FREQUENCIES = ["immediate", "daily", "weekly"] as const;
export type Frequency = (typeof FREQUENCIES)[number];

/** A result of `encodeHashes`. */
const rowHashes = z.string();

const checkpointSchema = z.object({
  checkedAt: z.int(),
  /** The time of the first check. A view of changes or movements omits what was recorded earlier. */
  startedAt: z.int(),
  /** What the rows depended on at `checkedAt`. See `getViewVersion`. */
  version: z.object({ data: z.array(z.int()), day: z.string(), configuration: z.string() }),
  rows: rowHashes,
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

const subscriptionSchema = z.object({
  id: z.string(),
  viewId: z.string(),
  userId: z.string(),
  destination: z.string(),
  frequency: z.enum(FREQUENCIES),
  includesRows: z.boolean(),
  checkpoint: checkpointSchema.optional(),
  /** Why the view could not be read at the checkpoint. */
  pauseReason: z.string().optional(),
  /** While the alert is paused: the last checkpoint at which the view could be read. */
  resumeCheckpoint: checkpointSchema.optional(),
  /** When the latest message about a pause was sent. */
  pauseSentAt: z.int().optional(),
  /** Why the view may miss rows. */
  warning: z.string().optional(),
  /** The new rows that are not part of a delivery yet. */
  pending: z.object({ since: z.int(), rows: rowHashes }).optional(),
  /** The message that is being sent. Retries keep its id and rows, so that a receiver can discard a duplicate. */
  delivery: z
    .object({
      id: z.string(),
      rows: rowHashes,
      dueAt: z.int(),
      failureCount: z.int(),
      error: z.string().optional(),
    })
    .optional(),
  sentAt: z.int().optional(),
});
export type Subscription = z.infer<typeof subscriptionSchema>;

export const subscriptionDocuments: DocumentKind<Subscription> = {
  name: "subscription",
  schema: subscriptionSchema,
};

export const HASH_BYTES = 6;

export function encodeHashes(hashes: ReadonlySet<number>): string {
  const bytes = Buffer.alloc(hashes.size * HASH_BYTES);
  let offset = 0;
  for (const hash of hashes) offset = bytes.writeUIntBE(hash, offset, HASH_BYTES);
  return bytes.toString("base64");
}

export function decodeHashes(encoded = ""): Set<number> {
  const bytes = Buffer.from(encoded, "base64");
  const hashes = new Set<number>();
  for (let offset = 0; offset < bytes.length; offset += HASH_BYTES)
    hashes.add(bytes.readUIntBE(offset, HASH_BYTES));
  return hashes;
}
