/** Previews an import with a dry run on the real history, one file at a time. */

import { requireAdmin, type Viewer } from "#lib/auth/viewer.ts";
import type { FileFormatError, InputFile } from "#lib/connectors/files/index.ts";
import { readFileBatches } from "#lib/connectors/files/index.ts";
import { getIngestOptions } from "#lib/erasure/ingest-options.ts";
import { isExpectedError } from "#lib/errors.ts";
import type { IngestBatch } from "#lib/ingest/batch.ts";
import { ingestBatch } from "#lib/ingest/ingest-batch.ts";
import { buildRenameNotice, findRenames } from "#lib/ingest/renames.ts";
import { type ImportConflictError, type IngestResult, mergeNotice, type Notice } from "#lib/ingest/result.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { Collection, type Job } from "#lib/storage/collection.ts";
import { writeAllBatches } from "./batch-writer.ts";
import { type ImportRequest, planImport } from "./import-plan.ts";
import { describeMovements } from "./preview-movements.ts";
import { generateCollectionId } from "./registry.ts";
import { getRetainedPolicies } from "./retained-policies.ts";

export interface RejectedFile {
  status: "refused";
  message: string;
  resolution?: FileFormatError["resolution"];
  /** The `replace` option would resolve it. */
  needsReplace?: boolean;
}
export interface DryRunResult extends IngestResult {
  /** One line each for joiners, returners and leavers. */
  movementLines: string[];
}
export type FilePreviewResult = DryRunResult | RejectedFile;

/** Converts an input error to a file's preview result. Rethrows any other error. */
export function toRejectedFile(error: unknown): RejectedFile {
  if (!isExpectedError(error, "input")) throw error;
  const { resolution, needsReplace } = error as Partial<FileFormatError & ImportConflictError>;
  return { status: "refused", message: error.message, resolution, needsReplace };
}

export interface Preview {
  /** In import order. */
  files: { file: InputFile; result: FilePreviewResult }[];
  /** Notices that are not specific to one file. */
  notices: Notice[];
}

interface PreviewListener extends Pick<Job, "signal">, Partial<Pick<Job, "reportProgress">> {
  onFileResult?(file: InputFile, result: FilePreviewResult): void;
}

export async function previewImport(
  services: QueryServices,
  viewer: Viewer,
  request: ImportRequest,
  { signal, reportProgress = () => undefined, onFileResult }: PreviewListener,
): Promise<Preview> {
  requireAdmin(viewer);
  const { record, options, files, batchOptions } = await planImport(services, request);
  const hasTimeColumn = Boolean(options.atColumn || options.snapshotColumn);
  const job = { id: 0, signal, reportProgress };
  const collection = record
    ? services.getCollection(record.id)
    : new Collection({ id: generateCollectionId(services), db: services.db.background, now: services.now });
  const ingestOptions = {
    ...(await getIngestOptions(services, record ?? { name: request.source })),
    retainedPolicies: getRetainedPolicies(services, request.source),
  };

  return collection.runDryRun(async (commitLog) => {
    const writeBatch = (batch: IngestBatch) => ingestBatch(commitLog, job, batch, ingestOptions);
    const previews: Preview["files"] = [];
    const sharedNotices: Notice[] = [];
    for (const file of files) {
      const fileNotices: Notice[] = [];
      const addNotice = (notice: Notice) =>
        notice.message.includes(file.name)
          ? fileNotices.push(notice)
          : mergeNotice(sharedNotices, notice) || sharedNotices.push(notice);
      const fields = await commitLog.write(job, async ({ state }) => state.catalog.fields);
      const context = { fields, signal, reportProgress, addNotice };
      const getMovementLines = async ({ status, counts }: IngestResult, at: InputFile["at"]) =>
        status === "committed" && typeof at === "number" && !hasTimeColumn
          ? commitLog.write(job, (write) => describeMovements(write, at, counts, record?.display))
          : [];
      const result = await writeAllBatches(
        readFileBatches(file, options, context, batchOptions),
        writeBatch,
      ).then(
        async (ingestResult) => ({
          ...ingestResult,
          notices: [...ingestResult.notices, ...fileNotices],
          movementLines: await getMovementLines(ingestResult, file.at),
        }),
        toRejectedFile,
      );
      onFileResult?.(file, result);
      previews.push({ file: hasTimeColumn ? { ...file, at: undefined } : file, result });
    }
    const snapshotTimes = previews.flatMap(({ file: { at }, result }) =>
      result.status === "committed" && typeof at === "number" ? at : [],
    );
    const renames = await commitLog.write(job, ({ db, scope, state }) =>
      findRenames(db, scope, state, snapshotTimes),
    );
    return {
      files: previews,
      notices: [...sharedNotices, ...renames.map((rename) => buildRenameNotice(request.source, rename))],
    };
  });
}
