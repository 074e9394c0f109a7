/** Stores uploaded files until they are imported or expire. */
import { rm } from "node:fs/promises";
import { basename } from "node:path";
import { z } from "zod";
import { requireAdmin, type Viewer } from "#lib/auth/viewer.ts";
import { fileOptionsSchema } from "#lib/connectors/files/index.ts";
import { assertFileSize } from "#lib/connectors/source-files.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { RunHandle } from "#lib/jobs/run-queue.ts";
import { parseStartTime, parseTimeZone } from "#lib/time.ts";
import { startImport } from "./import.ts";
import type { ImportRequest } from "./import-plan.ts";
import type { SourceServices } from "./services.ts";
import { writeSpoolFile } from "./spool.ts";

/** An upload is deleted after this idle time, because it may contain blocked values. */
const UPLOAD_TTL_MS = 3_600_000;
const MAX_PENDING_UPLOADS = 1000;

export const uploadRequestSchema = z.object({
  /** Without it, the preview proposes a source by the files' columns. */
  source: z.string().trim().min(1, "Name the source.").optional(),
  /** A file without `date` uses the date in its name. */
  files: z.array(z.object({ token: z.string(), date: z.string().optional() })).max(MAX_PENDING_UPLOADS),
  options: fileOptionsSchema,
  accept: z.boolean(),
  replace: z.boolean(),
  approve: z.array(z.string()).optional(),
  timeZone: z.string().optional(),
});
export type UploadRequest = z.infer<typeof uploadRequestSchema>;

export function getUploadToken({ path }: { path: string }): string {
  return basename(path);
}

/** Stores an uploaded file and returns its token. */
export async function receiveUpload(
  services: Pick<SourceServices, "spoolDirectory" | "uploads">,
  viewer: Viewer,
  file: { name: string; size: number; bytes: AsyncIterable<Uint8Array> },
  signal?: AbortSignal,
): Promise<string> {
  requireAdmin(viewer);
  const name = file.name.slice(-255) || "upload";
  assertFileSize(name, file.size);
  if (services.uploads.size >= MAX_PENDING_UPLOADS) {
    throw new FieldtrailError(
      "input",
      `${MAX_PENDING_UPLOADS} files are waiting already. Import or remove some first.`,
    );
  }
  const path = await writeSpoolFile(services, name, file.bytes, signal);
  const token = getUploadToken({ path });
  const expiry = setTimeout(() => void discardUploads(services, viewer, [token]), UPLOAD_TTL_MS).unref();
  services.uploads.set(token, { name, path, owner: viewer.name, expiry });
  return token;
}

/** Unregisters uploads and returns a function that deletes their files. */
function unregisterUploads(
  services: Pick<SourceServices, "uploads">,
  viewer: Pick<Viewer, "name">,
  tokens: readonly string[],
): () => Promise<unknown> {
  const paths = tokens.flatMap((token) => {
    const upload = services.uploads.get(token);
    if (upload?.owner !== viewer.name) return [];
    clearTimeout(upload.expiry);
    services.uploads.delete(token);
    return upload.path;
  });
  return () => Promise.allSettled(paths.map((path) => rm(path, { force: true })));
}

export async function discardUploads(
  services: Pick<SourceServices, "uploads">,
  viewer: Viewer,
  tokens: readonly string[],
): Promise<void> {
  requireAdmin(viewer);
  await unregisterUploads(services, viewer, tokens)();
}

/**
 * Deletes all pending uploads and returns their count. Used by erasure, which cannot search their contents.
 */
export async function discardAllUploads(services: Pick<SourceServices, "uploads">): Promise<number> {
  const pending = [...services.uploads];
  await Promise.all(
    pending.map(([token, { owner }]) => unregisterUploads(services, { name: owner }, [token])()),
  );
  return pending.length;
}

export function toImportRequest(
  services: Pick<SourceServices, "uploads">,
  viewer: Viewer,
  request: UploadRequest,
): ImportRequest {
  requireAdmin(viewer);
  const files = request.files.map(({ token, date }) => {
    const upload = services.uploads.get(token);
    if (upload?.owner !== viewer.name) {
      throw new FieldtrailError(
        "not-found",
        "These files are no longer waiting. Reload the page, and add them again.",
      );
    }
    upload.expiry.refresh();
    return { name: upload.name, path: upload.path, at: date ? parseStartTime(date, "The date") : undefined };
  });
  const timeZone = request.timeZone ? parseTimeZone(request.timeZone) : undefined;
  return { ...request, source: request.source ?? "", files, timeZone };
}

/** Starts the import. The uploaded files are deleted when the run ends, with any status. */
export function startUploadImport(
  services: SourceServices,
  viewer: Viewer,
  request: UploadRequest,
): RunHandle {
  const { run, finished } = startImport(services, viewer, toImportRequest(services, viewer, request));
  const deleteFiles = unregisterUploads(
    services,
    viewer,
    request.files.map(({ token }) => token),
  );
  return { run, finished: finished.finally(deleteFiles) };
}
