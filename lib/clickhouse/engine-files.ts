/**
 * When the embedded engine fails to write a definition file, it still installs the incomplete file and then
 * refuses to start. Each definition therefore has a hard link under `definitions/`, which keeps the previous
 * text.
 */
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, join } from "node:path";

/** The files outside data parts that the engine reads at start-up. It detaches broken parts by itself. */
const READ_AT_START = /^(.+\.sql|format_version\.txt|mutation_\d+\.txt)$/;

function listEntries(parent: string): string[] {
  return existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [];
}

function getLinkDirectory(directory: string, parent: string): string {
  return join(directory, "definitions", basename(parent));
}

/** Returns the start of a line that comes last in a complete file which begins like `text`. */
function getLastLinePrefix(file: string, text: string): string {
  if (!file.endsWith(".sql")) return "commands: ";
  if (text.startsWith("ATTACH VIEW")) return "AS ";
  // The engine adds this clause to every MergeTree table. Without it, the table would open with other settings.
  return /^ENGINE = \w*MergeTree/m.test(text) ? "SETTINGS " : "ENGINE = ";
}

function isTruncated(file: string): boolean {
  const text = readFileSync(file, "utf8");
  if (basename(file) === "format_version.txt") return text === "";
  return !text.endsWith("\n") || !text.includes(`\n${getLastLinePrefix(file, text)}`);
}

export function hasDatabase(directory: string, name: string): boolean {
  return existsSync(join(directory, "metadata", `${name}.sql`));
}

/** Call after any statement that may have changed the definition of database `name` or its tables. */
export function linkDefinitions(directory: string, name: string): void {
  const databases = join(directory, "metadata");
  const [, uuid = ""] = /UUID '(.+?)'/.exec(readFileSync(join(databases, `${name}.sql`), "utf8")) ?? [];
  for (const parent of [databases, join(directory, "store", uuid.slice(0, 3), uuid)]) {
    const copies = getLinkDirectory(directory, parent);
    mkdirSync(copies, { recursive: true });
    const files = [...listEntries(parent), ...listEntries(copies)].filter((file) => file.endsWith(".sql"));
    for (const file of new Set(files.map((path) => basename(path)))) {
      const [original, copy] = [join(parent, file), join(copies, file)];
      const stats = statSync(original, { throwIfNoEntry: false });
      if (stats?.ino === statSync(copy, { throwIfNoEntry: false })?.ino) continue;
      if (stats && isTruncated(original)) continue;
      rmSync(copy, { force: true });
      if (stats) linkSync(original, copy);
    }
  }
}

/**
 * Call before starting the engine. A truncated file without a link comes from a statement that failed, so it is
 * deleted.
 */
export function repairTruncatedFiles(directory: string): void {
  const parents = [
    join(directory, "metadata"),
    ...listEntries(join(directory, "store")).flatMap(listEntries),
  ];
  for (const parent of parents) {
    for (const file of listEntries(parent).filter((path) => READ_AT_START.test(basename(path)))) {
      if (!existsSync(file) || !isTruncated(file)) continue;
      const copy = join(getLinkDirectory(directory, parent), basename(file));
      if (existsSync(copy)) renameSync(copy, file);
      else rmSync(file);
    }
  }
}
