import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Imports one CSV snapshot per entry of `rowsByDay` into `source`. `header` must contain `id`. */
export async function importCsvSnapshots(dashboard, source, header, rowsByDay) {
  const directory = join(dashboard.directory, source);
  mkdirSync(directory);
  for (const [day, rows] of Object.entries(rowsByDay))
    writeFileSync(join(directory, `${day}.csv`), [header, ...rows].join("\n"));
  await dashboard.runCli(["import", directory, "--source", source, "--id", "id", "--accept"]);
}
