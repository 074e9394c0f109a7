import { basename, dirname, join, matchesGlob } from "node:path/posix";
import type { Stats } from "ssh2";
import { hasAmbiguousDate, parseFileNameDate } from "#lib/connectors/files/index.ts";
import { isImportableFileName } from "#lib/connectors/importable-files.ts";
import type { SftpConfig } from "./config.ts";
import type { SftpSession } from "./session.ts";

/** The names under which common clients upload a file before they rename it. */
const TEMPORARY_NAME_PATTERN = /^[.~]|\.(part|partial|filepart|tmp|temp|uploading|crdownload)$/i;

export interface RemoteFile {
  name: string;
  path: string;
  size: number;
  modifiedAt: number;
  /** The size and modification time, which detect a changed file. */
  signature: string;
  /** The snapshot's time. Undefined if it is unknown. */
  at?: number;
}

export function getSignature(stats: Stats | undefined): string {
  return `${stats?.size}/${stats?.mtime}`;
}

/**
 * Lists the files that `config.path` selects, oldest first. A file that is selected by name or pattern and has no
 * date in its name is dated by its modification time. In a whole directory, such a file may be anything.
 */
export async function listRemoteFiles(
  session: SftpSession,
  config: SftpConfig,
  timeZone?: string,
): Promise<RemoteFile[]> {
  const pathStats = await session.getStats(config.path);
  const isDirectory = pathStats?.isDirectory() ?? false;
  const toRemoteFile = (path: string, stats: Stats): RemoteFile => {
    const [name, modifiedAt] = [basename(path), stats.mtime * 1000];
    const at =
      parseFileNameDate(name, { ...config, timeZone }) ??
      (isDirectory || hasAmbiguousDate(name) ? undefined : modifiedAt);
    return { name, path, size: stats.size, modifiedAt, signature: getSignature(stats), at };
  };
  if (pathStats && !isDirectory) return [toRemoteFile(config.path, pathStats)];

  const directory = isDirectory ? config.path : dirname(config.path);
  const isSelected = (name: string): boolean =>
    isDirectory ? isImportableFileName(name) : matchesGlob(name, basename(config.path));
  const files: RemoteFile[] = [];
  for (const { filename, attrs } of await session.listDirectory(directory)) {
    if (filename.includes("/") || TEMPORARY_NAME_PATTERN.test(filename) || !isSelected(filename)) continue;
    const path = join(directory, filename);
    const stats = attrs.isSymbolicLink() ? await session.getStats(path) : attrs;
    if (stats?.isFile()) files.push(toRemoteFile(path, stats));
  }
  return files.sort((a, b) => (a.at ?? 0) - (b.at ?? 0) || a.name.localeCompare(b.name));
}
