import { setTimeout as sleep } from "node:timers/promises";
import type { BatchGenerator, ConnectionContext, Connector, SyncContext } from "#lib/connectors/connector.ts";
import { hasAmbiguousDate } from "#lib/connectors/files/index.ts";
import {
  assertFileSize,
  collectFileErrors,
  describeFile,
  getFileCursorKey,
  isNewFile,
  readSourceFile,
  SpoolFile,
} from "#lib/connectors/source-files.ts";
import { FieldtrailError, formatQuotedList } from "#lib/errors.ts";
import type { SftpConfig } from "./config.ts";
import { getSignature, listRemoteFiles, type RemoteFile } from "./list-files.ts";
import { runSftpSession } from "./session.ts";

type Context = SyncContext<SftpConfig>;

/** The server's clock may be wrong, so even a file that appears old is observed for this long. */
const MIN_OBSERVATION_MS = 2000;

/** Returns false if the file has changed since it was listed, or changes during the download. */
function downloadFile(
  config: SftpConfig,
  context: ConnectionContext,
  remoteFile: RemoteFile,
  file: SpoolFile,
): Promise<boolean> {
  const { name, path, size, signature } = remoteFile;
  assertFileSize(name, size);
  return runSftpSession(config, context, async (session) => {
    const isUnchanged = async (): Promise<boolean> =>
      getSignature(await session.getStats(path)) === signature;
    return (
      (await isUnchanged()) &&
      (await file.writeChunks(name, session.readFile(path, size))) === size &&
      isUnchanged()
    );
  });
}

/** The cursor that marks an overwritten file of dated rows. `--accept` reads it again, to withdraw the rows that it lacks. */
function getOverwrittenKey({ name }: RemoteFile): string {
  return `overwritten/${name}`;
}

async function* readRemoteFile(context: Context, remoteFile: RemoteFile): BatchGenerator {
  const { name, at, signature } = remoteFile;
  context.reportProgress({ label: `Downloading ${name}` });
  await using file = new SpoolFile(context.spoolDirectory);
  if (!(await downloadFile(context.config, context, remoteFile, file))) {
    const message = `${name} is still being written, so it is left for the next sync.`;
    context.addNotice({ code: "file-in-use", message });
    return;
  }
  const cursorKey = getFileCursorKey(remoteFile);
  // A file that is delivered again under the same name corrects the snapshot of its date, or its dated rows.
  const isLatest = cursorKey in context.getStoredState().cursors;
  const correctsRows = isLatest && Boolean(context.config.atColumn);
  const cursors = { [cursorKey]: signature, ...(correctsRows && { [getOverwrittenKey(remoteFile)]: true }) };
  yield* readSourceFile(
    context,
    { name, path: file.path, at },
    { isLatest, replace: isLatest && !correctsRows, cursors },
  );
}

/** Waits until the newest of `files` has had the whole quiet period in which to change. */
async function waitForQuietPeriod(
  { config, signal, reportProgress }: Context,
  files: readonly RemoteFile[],
): Promise<void> {
  const quietPeriodMs = config.quietPeriod * 1000;
  const newestAgeMs = files.reduce(
    (ageMs, { modifiedAt }) => Math.min(ageMs, Date.now() - modifiedAt),
    Infinity,
  );
  // A modification time has a resolution of one second.
  const delayMs = Math.min(quietPeriodMs, Math.max(MIN_OBSERVATION_MS, quietPeriodMs - newestAgeMs + 1000));
  reportProgress({ label: `Waiting ${Math.ceil(delayMs / 1000)} s to confirm that the files are complete` });
  await sleep(delayMs, undefined, { signal });
}

/** A file with an ambiguous date counts, so that reading it fails the sync with the option to set. */
function isDated({ at, name }: RemoteFile, { atColumn, snapshotColumn }: SftpConfig): boolean {
  return at !== undefined || hasAmbiguousDate(name) || Boolean(atColumn || snapshotColumn);
}

export const sftpConnector: Connector<SftpConfig, SftpConfig> = {
  async testConnection(config, context) {
    const files = await runSftpSession(config, context, (session) => listRemoteFiles(session, config));
    const newestFile = files.findLast((remoteFile) => isDated(remoteFile, config));
    if (!newestFile) return `The connection works, but ${config.path} matches no dated file yet.`;
    await using file = new SpoolFile(context.spoolDirectory);
    const isComplete = await downloadFile(config, context, newestFile, file);
    const summary = isComplete ? await describeFile({ name: newestFile.name, path: file.path }, config) : "";
    return `The connection works. ${summary}`.trim();
  },

  async *sync(context) {
    const { config } = context;
    context.reportProgress({ label: "Listing files" });
    const files = await runSftpSession(config, context, (session) =>
      listRemoteFiles(session, config, context.timeZone),
    );
    if (files.length === 0)
      throw new FieldtrailError(
        "source",
        `${config.path} matches no file on ${config.host}. Check that exports arrive there.`,
      );
    const undatedNames = files.filter((file) => !isDated(file, config)).map(({ name }) => name);
    if (undatedNames.length > 0) {
      const message = `Skipped files without a date in the name: ${formatQuotedList(undatedNames)}. To date one by its modification time, name it in --path.`;
      context.addNotice({ code: "undated-files", message });
    }
    const isAccepted = (file: RemoteFile): boolean =>
      context.accept && getOverwrittenKey(file) in context.getStoredState().cursors;
    const newFiles = files.filter(
      (file) => isDated(file, config) && (isNewFile(context, file, file.signature) || isAccepted(file)),
    );
    if (newFiles.length === 0)
      return context.addNotice({ code: "no-new-files", message: "There is no new file." });
    await waitForQuietPeriod(context, newFiles);
    yield* collectFileErrors(
      "sftp",
      context,
      newFiles.map((file) => readRemoteFile(context, file)),
    );
  },
};
