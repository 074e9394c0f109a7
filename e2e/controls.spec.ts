/** Shared controls under fast input, a slow or failing network, and small viewports. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { test as base, expect } from "./support/fixtures.ts";
import { openPage } from "./support/pages.ts";
import { importCsvSnapshots } from "./support/snapshots.ts";

const test = base.extend({
  source: [
    async ({ dashboard }, use) => {
      const rows = ["1,Ada,Sales", "2,Bo,Sales", `3,${"Long".repeat(60)},Support`];
      await importCsvSnapshots(dashboard, "controls", "id,name,department", {
        "2024-01-01": [...rows, "4,Cy,Finance", "5,Di,Finance"],
        "2024-02-01": [...rows, "4,Cy,Legal", "5,Di,Legal Operations"],
      });
      await use();
    },
    { scope: "worker", auto: true },
  ],
});

const getChips = (page) => page.getByRole("link", { name: /^Remove filter/ });
const delayRequests = (page, predicate) =>
  page.route(predicate, async (route) => {
    await setTimeout(600);
    await route.continue();
  });

async function openDepartmentFilter(page) {
  await page.getByRole("button", { name: "Filter" }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^department/i })
    .click();
}

test("Enter in a filter menu adds the typed value, even before its results arrive", async ({ page }) => {
  await openPage(page, "/c/controls");
  await openDepartmentFilter(page);
  await page.getByRole("checkbox", { name: "Sales" }).check();
  await delayRequests(page, /lookup/);
  await page.getByLabel("Find a value").fill("legal");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["Ada", "Bo", "Cy"]);

  await page.keyboard.press("Escape");
  await getChips(page).first().press("Enter");
  await expect(getChips(page)).toHaveCount(1);
  await expect(getChips(page)).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(getChips(page)).toHaveCount(0);
  await expect(page.getByRole("searchbox")).toBeFocused();
});

test("a typed date applies to a filter opened while it loads, and survives Escape", async ({ page }) => {
  await openPage(page, "/c/controls");
  await delayRequests(page, /_rsc/);
  await page.getByLabel("As of").fill("2024-01-15");
  await openDepartmentFilter(page);
  await expect(page.getByRole("checkbox", { name: "Finance 2" })).toBeVisible();

  await openPage(page, "/c/controls/changes");
  await page.getByRole("button", { name: "Options" }).click();
  await page.getByLabel("Recorded from").fill("2024-01-15");
  await page.keyboard.press("Escape");
  await expect(getChips(page)).toHaveAccessibleName(/Recorded from 15 Jan 2024/);
});

test("a network failure keeps a form's input, and does not look like a sign-out", async ({ page }) => {
  await openPage(page, "/admin/users");
  await page.route("**/*", (route) =>
    route.request().method() === "POST" ? route.abort() : route.continue(),
  );
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByLabel("Email").fill("offline@example.com");
  await page.getByRole("button", { name: "Create link" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("could not be reached");
  await expect(page.getByLabel("Email")).toHaveValue("offline@example.com");

  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: /Account/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("menu")).toContainText("You are still signed in");
  await expect(page).toHaveURL("/admin/users");
});

test("an export after the session ended shows an error and downloads nothing", async ({ page }) => {
  const downloads = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await openPage(page, "/c/controls");
  await page.context().clearCookies();
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("menuitem", { name: "CSV" }).click();
  await expect(page.getByRole("menu")).toContainText("You are signed out");
  expect(downloads).toEqual([]);
});

test("a run's progress appears beside its button, and the log names its files", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await openPage(page, "/admin/sources/controls");
  await page.getByRole("button", { name: "Verify" }).click();
  const activity = page.getByRole("list", { name: "Current activity" });
  await expect(activity).toContainText(/Done\s*verify/i);
  await expect(activity).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("list", { name: "Runs" })).toContainText(/2024-01-01\.csv.*2024-02-01\.csv/);
});

test("an empty directory explains the search only if there is a search text", async ({ page }) => {
  await openPage(page, "/c/controls?who=leavers");
  await expect(page.getByText("No employees had left by this date")).toBeVisible();
  await openPage(page, "/c/controls?is=2:Nowhere");
  await expect(page.getByText("No employees match")).toBeVisible();
  await expect(page.getByText("Search covers")).toBeHidden();
});

test("the Snapshots page reaches the oldest of 51 files of dated rows, and the audit log each of 21 fields", {
  tag: "@extended",
}, async ({ page, dashboard }) => {
  const fields = Array.from({ length: 21 }, (_, index) => `custom${index + 10}`);
  const directory = join(dashboard.directory, "dated");
  mkdirSync(directory);
  for (let year = 1970; year <= 2020; year++)
    writeFileSync(
      join(directory, `rows${year}.csv`),
      `id,at,${fields}\n1,${year}-01-01,${fields.map(() => `v${year}`)}\n`,
    );
  await dashboard.runCli(["import", directory, "--source", "dated", "--id", "id", "--at-column", "at"]);
  await openPage(page, "/admin/c/dated/snapshots");
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(page.getByRole("list", { name: "Files of dated rows" }).getByRole("listitem")).toHaveText([
    /rows1970/,
  ]);

  await dashboard.runCli(["roster", "dated"]);
  await openPage(page, "/admin/audit?target=dated");
  await page.getByText("21 fields").first().click();
  await expect(page.getByText(fields.join(", ")).first()).toBeVisible();
});

test("long names and emails leave the other columns in view", async ({ page, dashboard }) => {
  await dashboard.runCli([
    "user",
    "add",
    `${"long".repeat(15)}@${"x".repeat(60)}.example.com`,
    "--role",
    "analyst",
  ]);
  for (const [width, path, getLastCell] of [
    [1280, "/admin/users", () => page.getByRole("button", { name: /^Manage long/ })],
    [1280, "/admin/audit", () => page.getByRole("columnheader").last()],
    [1280, "/c/controls", () => page.getByRole("columnheader").last()],
    [390, "/admin/users", () => page.getByRole("button", { name: /^Manage long/ })],
    [390, "/admin/c/controls/snapshots", () => page.getByRole("button", { name: /^Undo/ }).first()],
  ]) {
    await page.setViewportSize({ width, height: 1200 });
    await openPage(page, path);
    await expect(getLastCell(), path).toBeInViewport({ ratio: 0.99 });
  }
});

test("search marks a leaver and ignores accents, and Movements keeps the recorded dates", async ({
  page,
  dashboard,
}) => {
  await importCsvSnapshots(dashboard, "leavers", "id,name,manager,status", {
    "2024-01-01": ["1,Ada,Kim,Active", "2,Bo,Kim,Active"],
    "2024-02-01": ["1,Ada,Tomás López,Active", "2,Bo,Kim,Terminated"],
  });
  await page.setViewportSize({ width: 390, height: 900 });
  await openPage(page, "/c/leavers/changes?recordedFrom=2024-03-01");
  await expect(page.getByRole("cell", { name: /^Recorded/ }).first()).toBeVisible();
  await page.getByRole("button", { name: "New value" }).click();
  await page.getByLabel("Find new value").fill("tomas lopez");
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([/Tomás López/]);
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Movements" }).click();
  await expect(page.getByRole("link", { name: "Terminations 1" })).toBeVisible();
  await expect(getChips(page)).toHaveAccessibleName(/Recorded from 1 Mar 2024/);
  await openPage(page, "/c/leavers/changes/movements?recordedTo=2024-03-01");
  await expect(page.getByText("No movements match")).toBeVisible();

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("bo");
  await expect(page.getByRole("option")).toContainText("Not employed");
});

test("a link that filters on a hidden or unknown field says that the filter was ignored", async ({
  page,
}) => {
  for (const path of [
    "?is=99:x",
    "?where=99:ever:x",
    "/changes?field=x",
    "/e/1?field=99",
    "/compare?field=x",
    "/headcount?by=x",
  ]) {
    await openPage(page, `/c/controls${path}`);
    await expect(page.getByText("That part of it was ignored"), path).toBeVisible();
  }
});

test("pages that group by a field of 300 KB values stay small", async ({ page, dashboard }) => {
  const buildRows = (letter) => [1, 2, 3].map((id) => `${id},P${id},${id}${letter.repeat(300_000)},${id}00`);
  await importCsvSnapshots(dashboard, "long-values", "id,name,department,salary", {
    "2024-01-01": buildRows("a"),
    "2024-02-01": buildRows("b"),
  });
  for (const path of ["/headcount", "/overview", "?group=2", "/fields/salary", "/fields/department"]) {
    const html = await (await page.request.get(`/c/long-values${path}`)).text();
    expect(html, path).toContain("1bbbb");
    expect(html.length, path).toBeLessThan(300_000);
  }
});

test("the admin's Fields page stays small at 9,000 fields, and finds any of them", {
  tag: "@extended",
}, async ({ page, dashboard }) => {
  const names = Array.from({ length: 9000 }, (_, index) => `CUSTOM${index}`);
  await importCsvSnapshots(dashboard, "many-fields", `id,${names}`, {
    "2024-01-01": [`1,${names.map(() => "value")}`],
  });
  const html = await (await openPage(page, "/admin/c/many-fields/fields")).text();
  expect(html.length).toBeLessThan(700_000);
  await page.getByRole("searchbox").fill("custom8999");
  await page.getByRole("button", { name: "Edit CUSTOM8999" }).click();
  await page.getByLabel("Merge into").selectOption("CUSTOM8998");
  await openPage(page, "/c/many-fields/fields?q=custom8999");
  await expect(page.getByRole("table")).toContainText("Pending review");
  await page.getByRole("link", { name: "Manage fields" }).click();
  await expect(page.getByRole("heading", { name: "Fields of many-fields" })).toBeVisible();
  await openPage(page, "/admin");
  await expect(page.getByRole("link", { name: "9,000 fields to approve" })).toBeVisible();
});

test("at tablet width, chart labels do not overlap and the main table ends inside the window", async ({
  page,
  dashboard,
}) => {
  const rows = Array.from({ length: 1000 }, (_, index) => `${index},Sales,2019-01-01`);
  await importCsvSnapshots(dashboard, "tablet", "id,department,hire_date", {
    "2023-01-31": rows,
    "2023-12-31": [...rows, "new,Sales,2024-01-20"],
  });
  await page.setViewportSize({ width: 1024, height: 768 });
  await openPage(page, "/c/tablet/overview?range=12m");
  await expect(page.getByText("The latest is from 31 Dec 2023"), "not the later hire date").toBeVisible();
  const labels = page.getByRole("figure", { name: "Headcount over time" }).locator("text[x$='%']:visible");
  for (const hasText of [/^1,00\d$/, /202\d$/]) {
    const boxes = await labels
      .filter({ hasText })
      .evaluateAll((texts) => texts.map((text) => text.getBoundingClientRect().toJSON()));
    expect(boxes.length).toBeGreaterThan(2);
    expect(boxes.filter(({ left }, index) => left < boxes[index - 1]?.right)).toEqual([]);
  }
  await openPage(page, "/c/tablet?is=1:Sales");
  await expect(page.getByRole("list", { name: "Active filters" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Next page" })).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(768);
});
