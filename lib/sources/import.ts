import { isDeepStrictEqual } from "node:util";
import { writeAuditEntry } from "#lib/audit/entries.ts";
import { requireAdmin, type Viewer } from "#lib/auth/viewer.ts";
import { isPending, normalizeName } from "#lib/catalog/catalog.ts";
import { getCurrentFields } from "#lib/catalog/fields.ts";
import type { FileOptions, InputFile } from "#lib/connectors/files/index.ts";
import { FILE_COLLECTIONS, fileOptionsSchema, readFileBatches } from "#lib/connectors/files/index.ts";
import { formatQuotedList } from "#lib/errors.ts";
import { editFields } from "#lib/ingest/edit-fields.ts";
import type { Notice } from "#lib/ingest/result.ts";
import type { ActiveRun } from "#lib/jobs/active-run.ts";
import type { RunHandle } from "#lib/jobs/run-queue.ts";
import type { OptionChanges } from "#lib/storage/state.ts";
import { runWithBatchWriter, writeAllBatches } from "./batch-writer.ts";
import { updateDisplaySettings } from "./display.ts";
import { type ImportRequest, planImport } from "./import-plan.ts";
import { type CollectionRecord, getSource, getSourceCollections } from "./registry.ts";
import { deleteSource } from "./removal.ts";
import type { SourceServices } from "./services.ts";
import { addSource, updateSource } from "./sources.ts";

/** Queues an import. A failed or held file does not stop the remaining files. */
export function startImport(services: SourceServices, viewer: Viewer, request: ImportRequest): RunHandle {
  requireAdmin(viewer);
  const { source: name } = request;
  const detail = formatQuotedList(request.files.map((file) => file.name));
  return services.runs.start({ kind: "import", source: name, actor: viewer.name, detail }, async (run) => {
    const plan = await planImport(services, request);
    const config = fileOptionsSchema.parse(plan.options);
    const draft = { name, kind: "files", config, collections: FILE_COLLECTIONS };
    const record =
      plan.record ?? (getSourceCollections(await addSource(services, viewer, draft))[0] as CollectionRecord);
    if (!plan.record && request.timeZone)
      await updateDisplaySettings(services, viewer, name, { timeZone: request.timeZone });
    const collection = services.getCollection(record.id);
    // Options are stored only after a file imports successfully, so that a typo does not affect later
    // imports.
    let hasStoredOptions = !plan.record || Object.keys(request.options).length === 0;
    const optionChanges = plan.record && diffOptions(getSource(services, name).config, config);
    const importedFiles: string[] = [];
    const runContext = {
      signal: run.signal,
      addNotice: run.addNotice.bind(run),
      reportProgress: run.reportProgress.bind(run),
    };
    try {
      await runWithBatchWriter(services, run, record, async (writeBatch) => {
        for (const [index, file] of plan.files.entries()) {
          if (run.signal.aborted) break;
          if (plan.files.length > 1) run.currentFile = { index, count: plan.files.length };
          run.reportProgress({ label: file.name });
          await run.attempt(async () => {
            const context = { ...runContext, fields: (await collection.getState()).catalog.fields };
            const { status } = await writeAllBatches(
              readFileBatches(file, plan.options, context, { ...plan.batchOptions, optionChanges }),
              writeBatch,
            );
            importedFiles.push(file.name);
            if (hasStoredOptions || status === "held") return;
            await updateSource(services, viewer, name, {
              config: { ...(getSource(services, name).config as object), ...config },
            });
            hasStoredOptions = true;
          });
        }
        run.currentFile = undefined;
        if (request.approve?.length)
          await approveImportedFields(services, viewer, run, record, request.approve);
      });
    } finally {
      if (run.signal.aborted) run.addNotice(describeStoppedImport(plan.files, importedFiles));
      if (!plan.record && (await collection.getState()).edited === 0) await deleteSource(services, name);
    }
  });
}

/** Skips a name that is not pending, since the import may have classified it by its values. */
async function approveImportedFields(
  services: SourceServices,
  viewer: Viewer,
  run: ActiveRun,
  record: CollectionRecord,
  names: readonly string[],
): Promise<void> {
  const collection = services.getCollection(record.id);
  const keys = new Set(names.map(normalizeName));
  const fields = getCurrentFields(await collection.getState()).filter(
    (field) => isPending(field) && keys.has(field.key),
  );
  if (fields.length === 0) return;
  await editFields(collection, run, fields, { policy: "tracked" });
  const detail = `approved ${formatQuotedList(fields.map(({ name }) => name))}`;
  await writeAuditEntry(services, viewer, { action: "setting", target: record.source, detail });
  // The import's notice listed these fields as pending.
  run.run.notices = run.run.notices.filter(({ code }) => code !== "pending-fields");
}

function diffOptions(storedConfig: unknown, options: FileOptions): OptionChanges | undefined {
  const stored: Record<string, unknown> = fileOptionsSchema.parse(storedConfig);
  const changed = Object.entries(options).filter(
    ([key, value]) => !isDeepStrictEqual(value || undefined, stored[key] || undefined),
  );
  if (changed.length === 0) return undefined;
  return {
    previous: Object.fromEntries(changed.map(([key]) => [key, stored[key]])),
    next: Object.fromEntries(changed),
  };
}

function describeStoppedImport(files: readonly InputFile[], importedFiles: readonly string[]): Notice {
  const skippedFiles = files.map(({ name }) => name).filter((name) => !importedFiles.includes(name));
  const [imported, skipped] = [importedFiles, skippedFiles].map((names) => formatQuotedList(names) || "none");
  return {
    code: "stopped",
    message: `The import was stopped. Imported: ${imported}. Not imported: ${skipped}.`,
  };
}
