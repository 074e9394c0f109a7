import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { combineOptions, readFileBatches } from "#lib/connectors/files/index.ts";

/** Writes a file and returns its path. */
export function writeTestFile(directory, name, content) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}

/**
 * Parses a file without a database. Returns its rows as objects keyed by normalized column name, its rejected
 * rows and its notices.
 */
export async function parseTestFile(path, given = {}, storedOptions = { id: ["id"] }) {
  const notices = [];
  const context = {
    fields: [],
    signal: new AbortController().signal,
    reportProgress() {},
    addNotice: ({ message }) => notices.push(message),
  };
  const file = { path, name: basename(path), at: 0 };
  const batches = readFileBatches(file, combineOptions(storedOptions, given), context, {});
  let columns = [];
  let [rows, rejected, attempts] = [[], [], 0];
  for (let next = await batches.next(); !next.done; attempts++) {
    [rows, rejected] = [[], []];
    ({ columns } = next.value);
    try {
      for await (const batch of next.value.rows) {
        for (const row of batch.flatMap((item) => (item.parse ? (item.parse() ?? []) : item))) {
          if (row.reason) rejected.push(row);
          else
            rows.push({
              id: row.id,
              ...Object.fromEntries(row.columns.map(({ key }, i) => [key, row.values[i]?.trim() ?? null])),
            });
        }
      }
    } catch (error) {
      next = await batches.throw(error);
      continue;
    }
    next = await batches.next({ fields: [] });
  }
  return { rows, rejected, notices, attempts, columns };
}
