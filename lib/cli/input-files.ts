import { readdir, rm, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import type { InputFile } from "#lib/connectors/files/index.ts";
import { isImportableFileName } from "#lib/connectors/importable-files.ts";
import { FieldtrailError, formatQuotedList, isExpectedError } from "#lib/errors.ts";
import { writeSpoolFile } from "#lib/sources/spool.ts";
import { describeSystemError } from "#lib/system-errors.ts";
import type { Cli } from "./cli.ts";
import { isStdinPath } from "./stdin.ts";

/**
 * Resolves command arguments to files. A directory expands to its exports. A pipe is copied to a temporary file, which
 * is deleted when the command ends.
 */
export async function resolveInputFiles(cli: Cli, inputPaths: readonly string[]): Promise<InputFile[]> {
  const files: InputFile[] = [];
  for (const inputPath of inputPaths) {
    const isStdin = isStdinPath(inputPath);
    const path = resolve(cli.cwd, inputPath);
    const name = isStdin ? "Standard input" : basename(path);
    // These paths refer to the calling process's file descriptors, which the server process cannot open.
    const isCallerDescriptor = isStdin || /^\/(dev\/fd|proc\/self)\//.test(path);
    const stats = isCallerDescriptor ? undefined : await stat(path).catch(() => undefined);
    if (isCallerDescriptor || stats?.isFIFO()) {
      const spoolPath = await spoolInput(cli, isStdin ? "-" : path, name);
      cli.defer(() => rm(spoolPath, { force: true }));
      files.push({ name, path: spoolPath });
    } else if (stats?.isDirectory()) {
      const entryNames = (await readdir(path)).sort();
      const names = entryNames.filter(isImportableFileName);
      const skippedNames = entryNames.filter(
        (entryName) =>
          !isImportableFileName(entryName) && !/^[.~]|^(thumbs\.db|desktop\.ini)$/i.test(entryName),
      );
      if (skippedNames.length > 0)
        cli.printMessage(
          `Skipped in ${name} (subdirectories or unsupported file types): ${formatQuotedList(skippedNames)}.`,
        );
      files.push(...names.map((entryName) => ({ name: entryName, path: join(path, entryName) })));
    } else {
      files.push({ name, path });
    }
  }
  return files;
}

async function spoolInput(cli: Cli, path: string, name: string): Promise<string> {
  return writeSpoolFile(await cli.openApp(), name, cli.read(path), cli.signal).catch(
    (error: NodeJS.ErrnoException) => {
      if (cli.signal.aborted) throw new FieldtrailError("cancelled", "Cancelled.");
      throw isExpectedError(error)
        ? error
        : new FieldtrailError("input", `${name} cannot be read (${describeSystemError(error)}).`);
    },
  );
}
