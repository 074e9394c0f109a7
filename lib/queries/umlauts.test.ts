import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { openTestApp } from "#test/app.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { listDuplicateGroups } from "./entities/list-duplicate-entities.ts";
import { listEntities } from "./entities/list-entities.ts";
import { areMatchingValues } from "./links/match-records.ts";
import { matchManagers } from "./match-managers.ts";
import { openQueryContext } from "./query-context.ts";
import { searchEntities } from "./search/search-entities.ts";

const app = await openTestApp();

test("search and manager values match either spelling of an umlaut, and keep Joe and Jo distinct", async () => {
  const { load, run } = createImportWorkspace(app, "staff");
  const names = ["Jürgen Müller", "Joerg Schaefer", "Joe Bell", "Jo Bell"];
  const rows = names.map((name, index) => `${index + 1},${name},${index}@example.com`);
  await load("- --at 2024-01-31 --id id", ["id,Name,Email", ...rows].join("\n"));
  await run("field set staff email --policy restricted");
  const expectedIds = { "Mueller, Juergen": "1", "Jurgen Muller": "1", "Jörg Schäfer": "2", "Joe Bell": "3" };
  for (const viewer of [commandLine, { ...commandLine, role: "analyst", restricted: [] }]) {
    const context = await openQueryContext(app, viewer, "staff");
    for (const [text, id] of Object.entries(expectedIds)) {
      expect((await matchManagers(context, [text])).get(text), text).toMatchObject({
        id,
        candidates: { length: 1 },
      });
      expect((await searchEntities(context, text)).found, text).toMatchObject([{ id }]);
      expect(await listEntities(context, { text }).count(), text).toBe(1);
    }
  }
});

test("the duplicates check matches Mueller with Müller, and not with Miller", async () => {
  const { load } = createImportWorkspace(app, "duplicates");
  const rows = ["Jürgen Müller", "Juergen Mueller", "Jürgen Miller"].map(
    (name, index) => `${index + 1},${name},jm@example.com`,
  );
  await load("- --at 2024-01-31 --id id", ["id,Name,Email", ...rows].join("\n"));
  expect(await listDuplicateGroups(await openQueryContext(app, commandLine, "duplicates"))).toMatchObject([
    { ids: ["1", "2"], reason: "email" },
  ]);
});

test("a reconciliation compares Müller-Weiß with MUELLER-WEISS as equal, and with Miller-Weiß as different", () => {
  const pair = { own: { type: "text" }, other: { type: "text" } };
  expect(areMatchingValues(pair, "Müller-Weiß", "MUELLER-WEISS")).toBe(true);
  expect(areMatchingValues(pair, "Müller-Weiß", "Miller-Weiß")).toBe(false);
});
