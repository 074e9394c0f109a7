/**
 * The baseline design: collect all ids in a time window, deduplicate and sort them, then fetch the records.
 * It uses the connector's search, batching and commits, so buffering the ids is the only difference.
 */
import { setMaxListeners } from "node:events";
import { AccountFactory } from "#lib/connectors/hubspot/account.ts";
import { HubspotApi } from "#lib/connectors/hubspot/api.ts";
import type { SelectedObject } from "#lib/connectors/hubspot/config.ts";
import type { ObjectSync } from "#lib/connectors/hubspot/object-sync.ts";
import { createObjectSync } from "#lib/connectors/hubspot/object-sync.ts";
import { getObjectType } from "#lib/connectors/hubspot/objects.ts";
import type { Page } from "#lib/connectors/hubspot/pages.ts";
import { streamCommitBuffers } from "#lib/connectors/hubspot/pipeline.ts";
import { readWithHistory } from "#lib/connectors/hubspot/read-chunk.ts";
import type { Hit } from "#lib/connectors/hubspot/search.ts";
import { readDelayedStream } from "#lib/connectors/hubspot/streams.ts";
import type { IngestBatch } from "#lib/ingest/batch.ts";

async function* collectHits(job: ObjectSync): AsyncGenerator<Page> {
  const hits = new Map<string, Hit>();
  for await (const { items } of readDelayedStream(job)) for (const hit of items) hits.set(hit.id, hit);
  yield { items: [...hits.values()].sort((a, b) => a.modifiedAt - b.modifiedAt) };
}

export async function* collectThenFetch(
  context: ObjectSync["context"],
): AsyncGenerator<IngestBatch, void, unknown> {
  setMaxListeners(0, context.signal);
  const object = getObjectType(context.config.objects[0] as SelectedObject);
  const job = createObjectSync(
    context,
    new HubspotApi(new AccountFactory().createAccount(context.config, context), context),
    object,
  );
  for await (const parcel of streamCommitBuffers(job, collectHits(job), readWithHistory))
    yield parcel.buildBatch(await job.getDefinitions(), context.now());
}
