import { expect } from "vitest";
import { createTempDirectory } from "./app.ts";
import { listCommandRows, runTestCommand } from "./command.ts";
import { writeTestFile } from "./files.ts";

/** Creates a directory with `files`, and helpers that run commands in it. */
export function createImportWorkspace(app, name, files = {}) {
  const cwd = createTempDirectory();
  const write = (file, content) => writeTestFile(cwd, file, content);
  for (const [file, content] of Object.entries(files)) write(file, content);
  const run = (line, stdin = "") => runTestCommand(app, line.split(" "), { cwd, stdin });
  const formatDay = (row) => row.changed_at.slice(5, 10);
  return {
    cwd,
    write,
    run,
    load: (line, stdin = "") => run(`import ${line} --source ${name}`, stdin),
    changes: async () =>
      (await listCommandRows(app, "history", name))
        .map((r) => `${formatDay(r)} ${r.entity_id} ${r.field_name} ${r.old_value}→${r.new_value}`)
        .sort(),
    movements: async () =>
      (await listCommandRows(app, "movements", name))
        .map((r) => `${formatDay(r)} ${r.entity_id} ${r.kind}`)
        .sort(),
    policies: async () =>
      (await listCommandRows(app, "field", "list", name)).map(
        (field) => `${field.field_name} ${field.pending ? "pending" : field.policy}`,
      ),
    exists: async () => (await listCommandRows(app, "source", "list")).some((source) => source.name === name),
  };
}
export const buildCsv = (size, header = "id,team", row = (i) => `${i},a`) =>
  [header, ...Array.from({ length: size }, (_, i) => row(i + 1))].join("\n");
export const matchOutput = (code, pattern) => ({ code, stderr: expect.stringMatching(pattern) });
