import type { Write } from "#lib/storage/collection.ts";
import { DAY_MS } from "#lib/time.ts";
import type { DatedBatch, FeedBatch, TimedRow } from "./batch.ts";
import { DatedRowWriter } from "./dated-row-writer.ts";
import { END_CELLS, markUnknownEnd } from "./period-ends.ts";
import type { IngestResult } from "./result.ts";
import { reviseHistory } from "./revise-history.ts";
import { type Cells, sanitizeText, UNLISTED_CELLS, validateRowId } from "./row-mapper.ts";
import { sequenceRows } from "./sequence-rows.ts";
import { estimateProgress, type IngestOptions, IngestSession } from "./session.ts";
import { estimateByteSize, WriteBuffer } from "./write-buffer.ts";

/** Ingests rows that have their own timestamps: a file of dated rows, or one page of a feed. */
export async function ingestTimedRows(
  write: Write,
  batch: DatedBatch | FeedBatch,
  options: IngestOptions,
): Promise<IngestResult> {
  const session = new IngestSession(write, batch, options);
  const { stats, versions } = session;
  const file = batch.type === "dated" ? batch : undefined;
  const label = file?.label ?? "The feed";
  const writer = file && new DatedRowWriter(session, file);

  let previousId: string | undefined;
  await WriteBuffer.runBuffered<TimedRow>(
    (chunk) => storeRows(session, chunk, writer),
    async (buffer) => {
      for await (const items of batch.rows) {
        write.job.signal.throwIfAborted();
        for (const item of items) {
          const row = validateRowId(item);
          if (session.isErased(row.id)) continue;
          if ("reason" in row) {
            stats.rejectRow(row);
            continue;
          }
          // A feed sends several consecutive rows per record, such as its creation and its current state.
          if (file ? !row.isEnd : row.id !== previousId) stats.counts.records++;
          previousId = row.id;
          writer?.inspectRow(row);
          session.rowMapper.getFieldIds(row.columns);
          if (buffer.add(row, estimateByteSize(row.values))) await buffer.flushIfFull();
        }
        if (file) write.job.reportProgress(estimateProgress(file, stats.counts.records));
      }
    },
  );
  await session.storeStatedValues();

  const hasStored = versions.hasWritten || stats.counts.statements > 0;
  await session.commit(await writer?.finish());
  return stats.buildResult(hasStored ? "committed" : "unchanged", label);
}

async function storeRows(
  session: IngestSession,
  rows: readonly TimedRow[],
  writer: DatedRowWriter | undefined,
): Promise<void> {
  const { ids, versions, rowMapper, stats, write } = session;
  const entityKeys = await ids.resolveIds(new Set(rows.map(({ id }) => id)));
  const byEntity = Map.groupBy(rows, ({ id }) => entityKeys.get(id) as number);
  const from = rows.reduce((earliest, { at = write.id }) => Math.min(earliest, at), Infinity);
  const getMergeTarget = ({ mergedInto = "" }: TimedRow): string =>
    session.options.isErased?.(sanitizeText(mergedInto)) ? "" : sanitizeText(mergedInto);
  const toCells = (row: TimedRow): Cells => {
    if (row.deleted) return row.isEnd ? END_CELLS : UNLISTED_CELLS;
    const cells = ids.addSourceId(entityKeys.get(row.id) as number, row.id, rowMapper.toCells(row));
    return row.endAt === null || (row.endAt ?? Infinity) < (row.at ?? 0) ? markUnknownEnd(cells) : cells;
  };
  const toReportedVersion = (row: TimedRow) => ({
    line: row.line,
    endAt: row.endAt,
    at: row.at ?? write.id,
    seq: row.sequence ?? 0,
    origin: write.id,
    stated: row.at !== undefined,
    storesAllCells: !writer && row.at !== undefined,
    by: row.deleted ? getMergeTarget(row) : rowMapper.maskValue(sanitizeText(row.by ?? "")),
    ...toCells(row),
  });
  await versions.update(
    byEntity.keys(),
    writer ? from - 2 * DAY_MS : from,
    (entity, history) => {
      const reports = (byEntity.get(entity) ?? []).map(toReportedVersion);
      if (writer) return writer.buildVersions(entity, history, reports);
      return reviseHistory(history, sequenceRows(history, reports), versions.timeline, stats.observeVersion)
        .written;
    },
    ids.keyAllocator.newKeys,
  );
}
