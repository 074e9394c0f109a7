/** People analytics on the demo company, and on small sources for the cases that it lacks. */
import { readFile } from "node:fs/promises";
import { formatCount } from "#components/ui/format.ts";
import { expect, expectAccessible, test } from "./support/demo.ts";
import { downloadCsv, openPage } from "./support/pages.ts";
import { importCsvSnapshots } from "./support/snapshots.ts";

const listEmployees = (demo, day) =>
  demo
    .listPeople(day)
    .filter(({ fields }) => ![undefined, "Terminated"].includes(fields.employmentHistoryStatus));
const getFigure = (page, list, label) =>
  page.getByRole("list", { name: list, exact: true }).getByRole("link", { name: new RegExp(`^${label} `) });
const getRow = (page, label) => page.getByRole("row", { name: new RegExp(`^${label} `) });
const expectDescription = (page, start) =>
  expect(page.locator("main header")).toContainText(new RegExp(`[a-z]${start} `));

test("the bridge balances, links to its events, and follows a department mapping", async ({
  page,
  dashboard,
}) => {
  await importCsvSnapshots(
    dashboard,
    "yearly",
    "id,name,department,fte,status,hire_date,termination_date,termination_reason",
    {
      "2001-01-01": [
        "1,Ada,Support,1,Active,1999-01-04,,",
        "2,Bo,Support,1,Active,1999-01-04,,",
        "3,Cy,,1,Active,1999-01-04,,",
      ],
      "2002-01-01": [
        "1,Ada,Care,0.5,Active,1999-01-04,,",
        "2,Bo,Care,1,Active,1999-01-04,,",
        "3,Cy,,1,Terminated,1999-01-04,2001-08-31,Resigned",
        "4,Di,Care,1,Active,2001-03-05,,",
      ],
    },
  );
  await openPage(page, "/c/yearly/overview");
  await expect(page.locator("main header")).toContainText("2 Jan 2001 – 1 Jan 2002");
  await expect(page.getByRole("link", { name: /^No new data for/ })).toBeVisible();

  await page.keyboard.type("gh");
  await page.waitForURL(/headcount/);
  await page.getByLabel("From", { exact: true }).fill("2001-01-02");
  await expect(page.locator("main header")).toContainText("2 Jan 2001 – 1 Jan 2002");
  await expect(getRow(page, "Care").getByRole("cell")).toContainText([
    "Care",
    "0",
    "1",
    "0",
    "2",
    "0",
    "0",
    "3",
  ]);
  await expect(getFigure(page, "Rates", "Voluntary")).toContainText("33.3% 1 voluntary termination ÷ 3");
  await expectAccessible(page);
  await getRow(page, "empty").getByRole("link", { name: "1", exact: true }).last().click();
  await expect(page.getByRole("row").nth(1)).toHaveText(/Cy.*Termination.*Resigned.*31 Aug 2001/);

  await openPage(page, "/admin/c/yearly/display");
  await expect(page.getByText("2 of 2 transfers went to Care")).toBeVisible();
  await page.getByLabel("Support counts as").fill("Care");
  await page.getByRole("button", { name: "Save mappings" }).click();
  await page.getByLabel("Resigned").selectOption("Involuntary");
  await page.getByRole("button", { name: "Save termination types" }).click();
  await expect(page.getByText("Saved.")).toHaveCount(2);

  await openPage(page, "/c/yearly/headcount?from=2001-01-02&measure=fte");
  expect(await downloadCsv(page)).toMatchObject([
    { group: "", opening: "1", involuntary: "1", closing: "0" },
    { group: "Care", opening: "2", hires: "1", transfers_in: "0", fte_changes: "-0.5", closing: "2.5" },
  ]);
  await page.getByRole("link", { name: "Care" }).click();
  await expect(page.getByRole("link", { name: /^Remove filter/ })).toBeVisible();
  await page.getByRole("link", { name: "Quarter" }).click();
  await expect(getRow(page, "Q1 2001").getByRole("cell")).toContainText(["Q1 2001", "2", "1"]);
});

test("events group a person's changes, and filter by event and person", { tag: "@extended" }, async ({
  page,
  analystPage,
}) => {
  await openPage(page, "/c/demo/changes");
  await page.getByRole("link", { name: "Grouped as events" }).click();
  await page.getByRole("link", { name: /^Promotions/ }).click();
  await expect(page).toHaveURL(/event=promotion/);
  const row = page.getByRole("row").nth(1);
  await expect(row).toContainText(/Promotion.*Raise.*Job Title.*Pay rate.*\d,\d{3} USD/);
  await expectAccessible(page);
  const name = await row.getByRole("link").first().textContent();
  await page.keyboard.press("/");
  await page.getByLabel("Search by name").fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Active filters" })).toContainText(name);
  await page.keyboard.press("Escape");
  expect(new Set((await downloadCsv(page)).map((line) => line.name))).toEqual(new Set([name]));

  await openPage(analystPage, "/c/demo/events?event=raise");
  await expect(analystPage.getByText("That part of it was ignored")).toBeVisible();
  await expect(analystPage.getByRole("main")).not.toContainText(/Raise|USD/);
});

test("a compared org chart shows a joiner before unchanged colleagues", async ({ page, dashboard }) => {
  const rows = ["e1,Ada Ash,", "e2,Ben Bay,e1", ...[3, 4, 5, 6].map((id) => `e${id},Cy Cole${id},e2`)];
  await importCsvSnapshots(dashboard, "orgjoin", "id,Name,Manager", {
    "2024-01-31": rows,
    "2024-02-29": [...rows, "e7,Zed Zorn,e2"],
  });
  await openPage(page, "/c/orgjoin/org?vs=2024-01-31");
  await expect(page.getByRole("link", { name: "Zed Zorn" })).toContainText("Joined");
});

test("the org chart's counts of reports and of people without a manager open exactly those people", async ({
  page,
  dashboard,
}) => {
  await importCsvSnapshots(dashboard, "orgcounts", "id,Name,Manager", {
    "2024-01-31": ["e1,Ada Ash,", "e2,Ben Bay,e1", "e3,Cy Cole,e2", "e4,Di Dunn,"],
  });
  const names = page.locator('tbody a[href*="/e/"]');
  await openPage(page, "/c/orgcounts/org");
  await page.getByRole("link", { name: "See all 2 people" }).click();
  await expect(names).toHaveText(["Ada Ash", "Di Dunn"]);
  await page.getByRole("link", { name: "2", exact: true }).click();
  await expect(names).toHaveText(["Ben Bay", "Cy Cole"]);
});

test("the org chart finds a person on a past date, and compares two dates", async ({ page, demo }) => {
  const day = demo.getDayBefore(400);
  const employees = listEmployees(demo, day);
  const [manager, reports] = [...Map.groupBy(employees, ({ fields }) => fields.reportsTo)].find(
    ([name, { length }]) => name && length > 3 && length < 12,
  );
  await openPage(page, `/c/demo/org?on=${day}`);
  await page.keyboard.press("/");
  await page.getByLabel("Search by name").fill(manager);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Active filters" })).toContainText(manager);
  const cards = page.getByRole("list", { name: "Direct reports" }).locator("> li");
  await expect(cards).toHaveCount(reports.length);
  for (const { name } of reports) await expect(cards.filter({ hasText: name }).first()).toBeVisible();
  await expectAccessible(page);

  await openPage(page, `/c/demo/org?vs=${day}`);
  await page.setViewportSize({ width: 390, height: 800 });
  const lastCard = cards.last().getByRole("link").first();
  const lastName = await lastCard.locator("bdi").first().textContent();
  await lastCard.click();
  const focusedCard = page.locator('a[href*="/e/"]:focus');
  await expect(focusedCard).toContainText(lastName);
  await expect(focusedCard).toBeInViewport();
  await page.goBack();
  await expect(page.getByRole("list", { name: "Active filters" })).toBeHidden();
  await getFigure(page, "Totals", "Left").click();
  await expect(page).toHaveURL(/change=left/);
  const currentIds = new Set(listEmployees(demo).map(({ id }) => id));
  expect((await downloadCsv(page)).map((line) => line.entity_id).sort()).toEqual(
    employees
      .map(({ id }) => id)
      .filter((id) => !currentIds.has(id))
      .sort(),
  );
});

test("the directory filters by history, adds computed columns and groups the result", async ({
  page,
  demo,
}) => {
  const today = demo.getDayBefore(0);
  const expected = listEmployees(demo).filter(
    ({ rows, fields }) =>
      fields.department !== "Sales" &&
      rows.jobInfo.some(({ department, date }) => department === "Sales" && date <= today),
  );
  await openPage(page, "/c/demo");
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Department" }).click();
  for (const condition of ["was ever", "is not"]) {
    await page.getByLabel("Condition").selectOption(condition);
    await page.getByRole("checkbox", { name: condition === "is not" ? /^Sales \d/ : /^Sales$/ }).check();
  }
  await page.keyboard.press("Escape");
  await expectDescription(page, expected.length);

  await page.getByRole("button", { name: "Columns" }).click();
  await page.getByRole("checkbox", { name: "Tenure" }).check();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Tenure" }).click();
  await expect(page).toHaveURL(/sort=-tenure/);
  const years = (await downloadCsv(page)).map((line) => Number(line["Tenure (years)"]));
  expect([years.length, years]).toEqual([expected.length, years.toSorted((a, b) => b - a)]);

  await page.getByLabel("Group", { exact: true }).selectOption("Location");
  await expect(getRow(page, "Total")).toContainText(`${expected.length}100.0%`);
  await expectAccessible(page);
});

test("a pay field shows statistics that link to people, and its charts download", async ({ page, demo }) => {
  const today = demo.getDayBefore(0);
  const amounts = listEmployees(demo)
    .map(({ rows }) => Number(rows.compensation.findLast(({ startDate }) => startDate <= today).rate.value))
    .sort((a, b) => a - b);
  const median =
    (amounts[Math.floor((amounts.length - 1) / 2)] + amounts[Math.floor(amounts.length / 2)]) / 2;
  await openPage(page, "/c/demo/fields/payRate");
  await expect(getFigure(page, "Statistics", "Median")).toHaveText(
    `Median ${formatCount(Math.round(median))} USD`,
  );
  await expectAccessible(page);
  for (const [format, start] of [
    ["SVG", /^<svg .*>Distribution<.*>Pay rate /],
    ["PNG", /^.PNG/],
  ]) {
    await page
      .getByRole("region", { name: "Distribution" })
      .getByRole("button", { name: "Download chart" })
      .click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: format }).click();
    expect(await readFile(await (await download).path(), "latin1")).toMatch(start);
  }

  const bar = page.getByRole("figure", { name: "Distribution" }).getByRole("link").last();
  const [, count] = /: ([\d,]+) /.exec(await bar.getAttribute("aria-label"));
  await bar.press("Enter");
  await expectDescription(page, count);
});

test("the feed's chart and a bar list download as SVG with their labels", async ({ page }) => {
  const downloadSvg = async (scope) => {
    await scope.getByRole("button", { name: "Download chart" }).click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: "SVG" }).click();
    return readFile(await (await download).path(), "utf8");
  };
  await openPage(page, "/c/demo/changes");
  expect(await downloadSvg(page)).toMatch(/^<svg .*>Changes over time<.*<rect /);
  await openPage(page, "/c/demo/fields/department");
  const panel = page.getByRole("region", { name: "From → to" });
  const [, from, to, count] = /^from (.+)→ to (\D+)(\d+)$/.exec(
    await panel.getByRole("link").last().textContent(),
  );
  expect(await downloadSvg(panel)).toMatch(
    new RegExp(`>${from}\\s→\\s${to}</text></svg><text [^>]*>${count}<`),
  );
});

test("a click on a link keeps the document, and with a modifier key opens a new tab", async ({
  page,
  context,
}) => {
  await openPage(page, "/c/demo");
  const getDocumentStart = () => page.evaluate(() => performance.timeOrigin);
  const documentStart = await getDocumentStart();
  const link = page.getByRole("table").getByRole("link").first();
  const [path, name] = [await link.getAttribute("href"), await link.textContent()];
  const [tab] = await Promise.all([
    context.waitForEvent("page"),
    link.click({ modifiers: ["ControlOrMeta"] }),
  ]);
  await expect(tab).toHaveURL(path);
  await tab.close();
  await expect(page).toHaveURL("/c/demo");
  await link.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  expect(await getDocumentStart()).toBe(documentStart);
});

test("a row opens in a new tab, shows progress while it loads, and has the focus after Back", async ({
  page,
  context,
}) => {
  await openPage(page, "/c/demo");
  const row = page.getByRole("row").nth(40);
  const [cell, link] = [row.getByRole("cell").nth(2), row.getByRole("link")];
  const path = await link.getAttribute("href");
  for (const options of [{ modifiers: ["ControlOrMeta"] }, { button: "middle" }]) {
    const [tab] = await Promise.all([context.waitForEvent("page"), cell.click(options)]);
    await tab.waitForURL(path, { waitUntil: "commit" });
    await tab.close();
  }
  await expect(page).toHaveURL("/c/demo");

  const { promise: isReleased, resolve: releaseRequest } = Promise.withResolvers();
  await page.route(/_rsc=/, (route) => isReleased.then(() => route.continue()));
  await cell.click();
  const progressBar = page.getByRole("progressbar", { name: "Loading" });
  await expect(progressBar).toBeAttached();
  releaseRequest();
  await expect(page).toHaveURL(path);
  await expect(progressBar).not.toBeAttached();

  await page.goBack();
  await expect(link).toBeFocused();
  await expect(link).toBeInViewport();
});

test("a person's page shows pay steps, tenure and direct reports, and zooms", async ({ page, demo }) => {
  const employees = listEmployees(demo);
  const countReports = ({ name }) => employees.filter(({ fields }) => fields.reportsTo === name).length;
  const person = employees.find(
    (other) =>
      other.rows.compensation.length > 3 &&
      countReports(other) > 0 &&
      other.rows.compensation.every(({ startDate }) => startDate < demo.getDayBefore(1)),
  );
  await openPage(page, `/c/demo/e/${person.id}`);
  await expect(page.getByRole("link", { name: `Direct reports: ${countReports(person)}` })).toBeVisible();
  await expect(page.locator("main header")).toContainText(/Tenure\d+ years/);
  const steps = page.getByRole("figure", { name: "Pay over time" }).getByRole("link");
  await expect(steps).toHaveCount(person.rows.compensation.length);
  await page.getByRole("link", { name: "3 months" }).click();
  await expect(steps).toHaveCount(
    1 + person.rows.compensation.filter(({ startDate }) => startDate > demo.getDayBefore(91)).length,
  );
});

test("the analytics pages fit a phone", { tag: "@extended" }, async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const path of ["overview", "headcount", "events", "org", "fields/payRate"]) {
    await openPage(page, `/c/demo/${path}`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), path).toBe(0);
  }
});
