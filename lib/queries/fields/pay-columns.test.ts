import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { openTestApp } from "#test/app.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { listRows, startNextReview } from "#test/reviews.ts";
import { listAvailableEventKinds, listEvents } from "../events/list-events.ts";
import { openQueryContext } from "../query-context.ts";
import { summarizeNumbers } from "./summarize-numbers.ts";

const app = await openTestApp();
const february = { from: "2024-02-01", to: "2024-02-29" };

async function formatMedians(context, field) {
  const summaries = await summarizeNumbers(context, { field }, ["2024-02-29"]);
  return summaries.map(({ unit, median }) => `${unit.join("")} ${median}`.trim()).sort();
}

test("a second pay column has the raises of those whose pay is empty or 0, if the viewer may read both", async () => {
  const { load, run } = createImportWorkspace(app, "staff");
  const header = "id,Hourly Rate,Annual Salary,FTE";
  await load("- --at 2024-01-31 --id id", `${header}\n1,0,50000,1\n2,20,0,0.8\n3,30,,1\n4,25,0,1\n5,40,,1`);
  await load("- --at 2024-02-29", `${header}\n1,0,54000,1\n2,25,0,1\n3,31,,1\n4,0,60000,1\n5,40,,1`);
  const formatRaises = async (context) => {
    const events = listEvents(context, { from: "2024-02-01", to: "2024-02-29", kinds: ["raise"] });
    const { rows } = await events.fetchPage({ limit: 10 });
    return rows.map(({ before, after }) => `${before.pay} ${after.pay}`);
  };
  const context = await openQueryContext(app, commandLine, "staff");
  expect(await formatRaises(context)).toEqual(["50000 54000", "20 25", "30 31"]);
  expect(await formatMedians(context, context.roles.pay)).toEqual(["57000"]);
  expect(await formatMedians(context, context.roles.secondPay)).toEqual(["31"]);

  await run("field set staff annual_salary --policy tracked");
  const analyst = await openQueryContext(app, { ...commandLine, role: "analyst", restricted: [] }, "staff");
  expect(await formatRaises(analyst)).toEqual(["50000 54000"]);

  await run("field set staff annual_salary --policy restricted");
  await run("field set staff hourly_rate --policy tracked");
  const hourlyReader = await openQueryContext(app, analyst.viewer, "staff");
  // Which increases of the hourly rate are raises would show who has no salary.
  expect(await formatRaises(hourlyReader)).toEqual([]);
  expect(listAvailableEventKinds(hourlyReader)).not.toContain("raise");
  const { rows } = await listEvents(hourlyReader, february).fetchPage({ limit: 10 });
  expect(rows).toMatchObject([{ kinds: ["fte_change"], before: { pay: "" }, after: { pay: "" } }]);
});

test("the end of a salary reads the same with and without an hourly rate that the viewer may not read", async () => {
  const { load, run } = createImportWorkspace(app, "moves");
  const header = "id,Department,Salary,Hourly Rate";
  await load("- --at 2024-01-31 --id id", `${header}\n1,A,60000,0\n2,A,60000,0\n3,A,,\n4,A,,`);
  await load("- --at 2024-02-29", `${header}\n1,B,0,35\n2,B,0,0\n3,B,0,35\n4,B,0,0`);
  await run("field set moves salary --policy tracked");
  const formatPay = async (viewer) => {
    const events = listEvents(await openQueryContext(app, viewer, "moves"), february);
    return (await events.fetchPage({ limit: 10 })).rows.map(
      ({ before, after }) => `${before.pay}→${after.pay}`,
    );
  };
  expect(await formatPay(commandLine)).toEqual(["60000→0", "60000→0", "→35", "→0"]);
  expect(await formatPay({ ...commandLine, role: "analyst", restricted: [] })).toEqual(["→", "→", "→", "→"]);
  await startNextReview(app, "moves", february);
  expect(new Set((await listRows(app, "moves")).map(({ percent }) => percent))).toEqual(new Set([null]));
});

test.each([
  ["rate", "Hourly Rate", "Weekly"],
  ["period", "Pay", "Stunde"],
])("an hourly %s that rises in proportion to the FTE is a raise", async (name, column, period) => {
  const { load } = createImportWorkspace(app, name);
  await load("- --at 2024-01-31 --id id", `id,${column},Pay Period,FTE\n1,20,${period},0.8`);
  await load("- --at 2024-02-29", `id,${column},Pay Period,FTE\n1,25,${period},1`);
  const { rows } = await listEvents(await openQueryContext(app, commandLine, name), february).fetchPage({
    limit: 10,
  });
  expect(rows).toMatchObject([{ kinds: ["raise", "fte_change"] }]);
});

test("a raise and its size need the same period in both amounts, in any spelling", async () => {
  const { load } = createImportWorkspace(app, "periods");
  await load("- --at 2024-01-31 --id id", "id,Pay\n1,$25/hr\n2,3000\n3,$25/hr\n4,$25/h");
  await load("- --at 2024-02-29", "id,Pay\n1,52000\n2,40000/yr\n3,$26 per Hour\n4,$25 / hr");
  const events = listEvents(await openQueryContext(app, commandLine, "periods"), february);
  expect((await events.fetchPage({ limit: 10 })).rows.map(({ entity }) => entity.id)).toEqual(["3"]);
  await startNextReview(app, "periods", february);
  expect((await listRows(app, "periods")).map(({ percent }) => percent)).toEqual([null, null, 4]);
});

test("a review lists a second pay once at a rename of the pay, and sizes a bonus whatever the pay period", async () => {
  const { load } = createImportWorkspace(app, "review");
  const columns = "Hourly Rate,Bonus,Pay Type";
  await load(
    "- --at 2024-01-31 --id id",
    `id,Salary,${columns}\n1,,20,,Hour\n2,4000,,100,Month\n3,50000,,,Year`,
  );
  await load(
    "- --at 2024-02-29",
    `id,Base Salary,${columns}\n1,,22,,Hour\n2,48000,,150,Year\n3,51000,,,Year`,
  );
  await startNextReview(app, "review", { from: "2024-02-01", to: "2024-02-29" });
  const rows = await listRows(app, "review");
  expect(rows.map(({ entity, field, percent }) => `${entity.id} ${field.name} ${percent}`).sort()).toEqual([
    "1 Hourly Rate 10",
    "2 Base Salary null",
    "2 Bonus 50",
    "2 Pay Type null",
    "3 Base Salary 2",
  ]);
});

test.each([
  ["annual", "Salary", "52000,Biweekly;60000,Monthly;70000,Semi-Monthly", ["60000"]],
  ["periodic", "Salary", "2000,Biweekly;5000,Monthly", ["Biweekly 2000", "Monthly 5000"]],
  ["mixed", "Salary", "20000,Monthly;90000,Annual", ["Annual 90000", "Monthly 20000"]],
  ["unpaid", "Salary", "0,Monthly;50000,Monthly", ["50000"]],
  ["suffixed", "Pay", "$20/hr,;$30.00 per Hour,;€3.000 per Month,", ["$/hr 25", "€/mo 3000"]],
  ["hourly", "Hourly Rate", "20,Weekly;30,Biweekly", ["25"]],
])("summarizes %s amounts in %s beside a pay frequency", async (name, column, cells, expected) => {
  const rows = cells.split(";").map((row, index) => `${index + 1},${row}`);
  const csv = [`id,${column},Pay Frequency`, ...rows].join("\n");
  await createImportWorkspace(app, name).load("- --at 2024-01-31 --id id", csv);
  const context = await openQueryContext(app, commandLine, name);
  expect(await formatMedians(context, context.roles.pay)).toEqual(expected);
});
