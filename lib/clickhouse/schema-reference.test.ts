import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listMigrations } from "./migrate.ts";
import { getSqlText } from "./sql-files.ts";

const INTRODUCTION = `# Schema

The tables that the migrations create. They are internal: other programs should read the
[\`bi_\` views](clickhouse.md#views-for-dbt-and-bi-tools). Times are UTC epoch milliseconds unless stated otherwise.
\`collection\`, \`entity\` and \`field\` are numeric keys, and \`commit\` is the id of the write that stored the row.

<!-- Generated: change the comments in sql/migrations, then run \`npx vitest run schema-reference --update\`. -->
`;

const COLUMN =
  /((?:^ +-- .*\n)*)^(?: +| *ALTER TABLE \w+ ADD COLUMN IF NOT EXISTS )([a-z]\w*) (.+?)(?: CODEC\(.*\))?,?$/gm;
const toProse = (comment) =>
  comment
    .replaceAll(/^ *-- ?/gm, "")
    .trim()
    .replaceAll("\n", " ");

/** Returns each table's description, key and columns after all migrations. */
function parseTables() {
  const tables = new Map();
  for (const migration of listMigrations()) {
    const sql = readFileSync(join(import.meta.dirname, `../../sql/migrations/${migration}.sql`), "utf8");
    const [, comment, verb, name] = /^((?:--.*\n)*)(\w+) TABLE (?:IF (?:NOT )?EXISTS )?(\w+)/.exec(sql);
    if (verb === "CREATE")
      tables.set(name, { description: toProse(comment), key: /^ORDER BY (.+)/m.exec(sql)[1], columns: [] });
    for (const [, note, column, type] of sql.matchAll(COLUMN))
      tables
        .get(name)
        .columns.push(
          `| \`${column}\` | \`${type}\` | ${toProse(note || (verb === "ALTER" ? comment : ""))} |\n`,
        );
  }
  return tables;
}

test("docs/schema.md matches the migrations, which say what one row of each table means", async () => {
  const sections = [...parseTables()].map(([name, { description, key, columns }]) => {
    expect(description, name).toMatch(/^One row /);
    return `\n## \`${name}\`\n\n${description}\n\nSorted by \`${key}\`.\n\n| Column | Type | Meaning |\n|---|---|---|\n${columns.join("")}`;
  });
  await expect(INTRODUCTION + sections.join("")).toMatchFileSnapshot("../../docs/schema.md");
});

test("the statements of the ten released migrations are unchanged", () => {
  const statements = listMigrations()
    .slice(0, 10)
    .map((name) => getSqlText(`migrations/${name}`));
  expect(createHash("sha256").update(statements.join()).digest("hex")).toBe(
    "bb93f4bc988474b03e63ee326751f4f8ba14401a8bc531e5b39a50827287e7f4",
  );
});
