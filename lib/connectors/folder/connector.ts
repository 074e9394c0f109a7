/** The connector for a directory of dated exports. */
import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { BatchGenerator, Connector, SyncContext } from "#lib/connectors/connector.ts";
import { type InputFile, parseFileNameDate } from "#lib/connectors/files/index.ts";
import { isImportableFileName } from "#lib/connectors/importable-files.ts";
import {
  collectFileErrors,
  getFileCursorKey,
  isNewFile,
  readSourceFile,
} from "#lib/connectors/source-files.ts";
import { FieldtrailError, formatQuotedList } from "#lib/errors.ts";
import type { FolderConfig } from "./config.ts";

export const folderConnector: Connector<FolderConfig, FolderConfig> = {
  async configure(settings, { workingDirectory }) {
    return { ...settings, path: resolve(workingDirectory, settings.path) };
  },

  async testConnection({ path }) {
    const names = await readdir(path).catch(({ code }: NodeJS.ErrnoException) => {
      throw new FieldtrailError("input", `${path} is not a readable directory (${code}). Check --path.`);
    });
    return `The directory is readable. Importable files: ${names.filter(isImportableFileName).length}.`;
  },

  async *sync(context) {
    const files = await listDatedFiles(context);
    yield* collectFileErrors(
      "folder",
      context,
      files.map((file) => readFileIfChanged(context, file)),
    );
  },
};

async function* readFileIfChanged(context: SyncContext<FolderConfig>, file: InputFile): BatchGenerator {
  const signature = getFileSignature(file.path);
  if (!isNewFile(context, file, signature)) return;
  const getHoldReason = () =>
    getFileSignature(file.path) === signature ? undefined : "it changed while it was being read";
  yield* readSourceFile(context, file, { getHoldReason, cursors: { [getFileCursorKey(file)]: signature } });
}

/** Returns the size and modification time, which detect a replaced file. */
function getFileSignature(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.size}/${stats?.mtimeMs}`;
}

async function listDatedFiles({ config, timeZone, addNotice }: SyncContext<FolderConfig>) {
  const names = await readdir(config.path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new FieldtrailError("source", `The directory ${config.path} cannot be read (${code}).`);
  });
  const files = names
    .filter(isImportableFileName)
    .sort()
    .map((name) => ({
      name,
      path: join(config.path, name),
      at: parseFileNameDate(name, { ...config, timeZone }),
    }));
  if (config.atColumn || config.snapshotColumn) return files;
  const undated = files.filter(({ at }) => at === undefined).map(({ name }) => name);
  if (undated.length > 0) {
    addNotice({
      code: "undated-files",
      message: `Skipped files without an unambiguous date in the name: ${formatQuotedList(undated)}. If day and month are ambiguous, set --date-order.`,
    });
  }
  return files.filter(({ at }) => at !== undefined).sort((a, b) => Number(a.at) - Number(b.at));
}
