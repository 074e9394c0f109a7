import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, executeDirectly, openTestApp } from "#test/app.ts";
import { repairTruncatedFiles } from "./engine-files.ts";

/** The lengths at and around each line break of `text`, except its whole length. */
function listCutLengths(text) {
  const lineEnds = [...text.matchAll(/\n/g)].flatMap(({ index }) => [index, index + 1, index + 4]);
  return [0, ...lineEnds].filter((length) => length < text.length);
}

test.skipIf(process.env.CLICKHOUSE_URL)(
  "restores or deletes a file of the engine that is cut at any line, and keeps a complete one",
  async () => {
    const app = await openTestApp();
    await executeDirectly(app, "CREATE VIEW example AS SELECT id FROM commits");
    await executeDirectly(app, "ALTER TABLE commits DELETE WHERE id = 1 SETTINGS mutations_sync = 1");
    const cwd = app.settings.database.directory;
    const files = globSync(["metadata/*.sql", "store/*/*/{*.sql,mutation_*.txt}"], { cwd });
    expect(files.map((file) => basename(file))).toEqual(
      expect.arrayContaining(["versions.sql", "example.sql", "mutation_1.txt"]),
    );

    for (const file of files) {
      const directory = createTempDirectory();
      const text = readFileSync(join(cwd, file), "utf8");
      const path = join(directory, file);
      const linkPath = join(directory, "definitions", basename(dirname(file)), basename(file));
      for (const parent of [path, linkPath].map(dirname)) mkdirSync(parent, { recursive: true });
      const repair = (length, previousText) => {
        writeFileSync(path, text.slice(0, length));
        if (previousText) writeFileSync(linkPath, previousText);
        else rmSync(linkPath, { force: true });
        repairTruncatedFiles(directory);
        return existsSync(path) ? readFileSync(path, "utf8") : undefined;
      };
      expect(repair(text.length, "previous"), file).toBe(text);
      expect(repair(text.length - 1), file).toBeUndefined();
      // The embedded engine holds no view of the product.
      for (const length of file.endsWith("example.sql") ? [] : listCutLengths(text))
        expect(repair(length, "previous"), `${file} cut at ${length}`).toBe("previous");
    }
  },
);
