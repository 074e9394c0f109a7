import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./support/fixtures.ts";
import { downloadCsv, openPage } from "./support/pages.ts";

const createCsvFile = (name, lines) => ({
  name,
  mimeType: "text/csv",
  buffer: Buffer.from(lines.join("\n")),
});
const buildRows = (size, row) => Array.from({ length: size }, (_, i) => row(`E${i + 1}`, i));
const january = createCsvFile("staff 2024-01-31.csv", [
  "Employee ID,Name,Dept,Hired,SSN",
  ...buildRows(30, (id, i) => `${id},Person ${i},Team ${i % 7},2020-03-09,123-45-${6000 + i}`),
]);
const february = createCsvFile("export.csv", [
  "Monthly roster",
  "",
  "Name;employee id;Department;Hired",
  ...buildRows(29, (id, i) => `Person ${i};${id};${i === 0 ? "Sales" : `Team ${i % 7}`};3/9/2020`),
]);
const march = createCsvFile("staff 2024-03-31.csv", [
  "Employee ID,Name",
  ...buildRows(3, (id, i) => `${id},Person ${i}`),
]);

const listSpooledFiles = ({ dataDir }) =>
  readdirSync(join(dataDir, "spool")).map((name) => join(dataDir, "spool", name));
const runJsonCommand = async ({ runCli }, ...args) =>
  (await runCli([...args, "--format", "jsonl"])).stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Simulates dropping `path` on the page heading, which is outside the drop zone. */
async function dropPath(page, path) {
  const { x, y } = await page.getByRole("heading", { level: 1 }).boundingBox();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  const dispatchDrag = (type) => browser.send("Input.dispatchDragEvent", { type, x: x + 5, y: y + 5, data });
  await dispatchDrag("dragEnter");
  // The browser delivers a drop only after the page has accepted a `dragover`, which a real drag repeats.
  await expect(async () => {
    await dispatchDrag("dragOver");
    await expect(page.locator("[data-over]")).toBeVisible({ timeout: 500 });
  }).toPass();
  await dispatchDrag("drop");
}

test("previews and imports files, accepts and undoes snapshots, and merges and blocks fields", async ({
  page,
  dashboard,
}, testInfo) => {
  test.slow();
  await openPage(page, "/admin/import?source=uploaded");
  const directory = testInfo.outputPath("exports");
  mkdirSync(join(directory, "older"), { recursive: true });
  for (const { name, buffer } of [march, february, january]) writeFileSync(join(directory, name), buffer);
  await dropPath(page, directory);
  await expect(page.getByText('Skipped: "older"')).toBeVisible();
  const getFileItem = (name) =>
    page.getByRole("list", { name: "Files" }).getByRole("listitem").filter({ hasText: name });

  await expect(getFileItem(january.name)).toContainText("30 joined");
  await expect(page.getByLabel("Id column", { exact: true })).toHaveValue(/employee id/i);
  await expect(page.getByLabel(`Date of ${january.name}`)).toHaveValue("2024-01-31");
  await expect(getFileItem(january.name).getByRole("table")).toContainText("Person 0");
  await expect(page.getByRole("main")).not.toContainText("123-45");
  await expect(getFileItem(march.name)).toContainText("Would be held");
  await expect(page.getByRole("main")).toContainText(/1 ready\s*1 would be held\s*1 refused/);
  await expect(getFileItem(february.name)).toContainText(
    'the dates in column "Hired" are day or month first',
  );
  expect(listSpooledFiles(dashboard).map((path) => statSync(path).mode & 0o777)).toEqual([
    0o600, 0o600, 0o600,
  ]);
  await expectAccessible(page);

  await getFileItem(february.name).getByLabel("Dates such as").selectOption("mdy");
  await expect(getFileItem(february.name)).toContainText("no clear date in its name");
  await page.getByLabel(`Date of ${february.name}`).fill("2024-02-29");
  await expect(getFileItem(february.name)).toContainText("1 no longer listed");
  await expect(getFileItem(february.name)).toContainText("No longer listed: Person 29 (E30)");
  await expect(page.getByText('"Dept" seems to have been renamed "Department"')).toBeVisible();
  expect(await runJsonCommand(dashboard, "source", "list")).not.toContainEqual(
    expect.objectContaining({ name: "uploaded" }),
  );

  await page.getByRole("button", { name: "Import 3 files" }).click();
  await expect(page.getByRole("list", { name: "Runs" })).toContainText("Held");
  await expect.poll(() => listSpooledFiles(dashboard)).toEqual([]);

  await page.getByRole("main").getByRole("link", { name: "Snapshots" }).click();
  const snapshots = page.getByRole("table", { name: "Snapshots" }).getByRole("row");
  await expect(snapshots).toHaveCount(3);
  await expectAccessible(page);
  await page.getByRole("button", { name: `Accept ${march.name}` }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Accept" }).click();
  await expect(snapshots).toHaveCount(4);
  await page.getByRole("button", { name: "Undo the snapshot of 31 Mar 2024" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Undo" }).click();
  await expect(snapshots).toHaveCount(3);

  await openPage(page, "/admin/c/uploaded/fields");
  const getFieldRow = (name) =>
    page.getByRole("row").filter({ has: page.getByRole("button", { name: `Edit ${name}`, exact: true }) });
  await expect(getFieldRow("SSN")).toContainText("Blocked");
  await page.getByRole("button", { name: "Merge Dept into Department" }).click();
  await expect(getFieldRow("Dept")).toContainText("Department");
  await getFieldRow("Hired").getByRole("button").click();
  await page.getByLabel("Label").fill("Start date");
  await page.getByLabel("Blocked").check();
  await page.getByLabel("Also purge").check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(getFieldRow("Hired")).toContainText(/Start date\s*Date\s*Blocked/);
  await expect(page.getByRole("list", { name: "Runs" })).toContainText(/Done\s*erase/i);

  const history = await runJsonCommand(dashboard, "history", "uploaded", "--entity", "E1");
  expect(history.map((row) => `${row.field_name} ${row.old_value}→${row.new_value}`).sort()).toEqual([
    "Department Team 0→Sales",
    "Department →Team 0",
    "Name →Person 0",
  ]);
  await page.getByRole("button", { name: "Unmerge Dept" }).click();
  await expect(page.getByRole("button", { name: "Merge Dept into Department" })).toBeVisible();
});

test("stores a large upload intact, deletes it when removed, and rejects uploads by an analyst", {
  tag: "@extended",
}, async ({ page, analystPage, dashboard }) => {
  const large = createCsvFile("2024-01-01.csv", [
    "Employee ID,Bank ID,Note",
    ...buildRows(24, (id) => `${id},B${id},${"x".repeat(500_000)}`),
  ]);
  await openPage(page, "/admin/import?source=large");
  await page.getByLabel("choose files").setInputFiles(large);
  await expect(page.getByRole("list", { name: "Files" })).toContainText("24 joined");
  expect(listSpooledFiles(dashboard).map((path) => statSync(path).size)).toEqual([large.buffer.length]);
  await page.getByLabel("Id column", { exact: true }).selectOption("Bank ID");
  await expect(page.getByRole("list", { name: "Files" })).toContainText("that column seems sensitive");
  await page.getByRole("button", { name: "It is not sensitive" }).click();
  await expect(page.getByRole("list", { name: "Files" })).toContainText("24 joined");
  await page.getByRole("button", { name: "Remove" }).click();
  await expect.poll(() => listSpooledFiles(dashboard)).toEqual([]);

  for (const route of ["upload?name=a.csv", "preview"]) {
    const response = await analystPage.request.post(`/admin/import/${route}`, {
      data: "id\n1",
      headers: { origin: dashboard.url },
    });
    expect(response.status()).toBe(404);
  }
  expect(listSpooledFiles(dashboard)).toEqual([]);
});

test("dates terminations and rehires in monthly files as ranges between snapshots", async ({
  page,
  dashboard,
}) => {
  const directory = join(dashboard.directory, "rehires");
  mkdirSync(directory);
  for (const [day, rows] of Object.entries({
    "01-31": ["1,Clerk,Active", "2,Clerk,Active", "3,Clerk,Active"],
    "02-29": ["1,Clerk,Termed", "2,Clerk,Active", "3,Clerk,Terminated - Voluntary"],
    "03-31": ["3,Clerk,Terminated - Voluntary"],
    "04-30": ["2,Senior Associate,Active"],
  }))
    writeFileSync(join(directory, `2024-${day}.csv`), ["id,Title,Status", ...rows].join("\n"));
  await dashboard.runCli(["import", directory, "--source", "rehires", "--id", "id"]);

  await openPage(page, "/c/rehires/e/1");
  await expect(page.getByText("Terminated between 31 Jan and 29 Feb 2024")).toBeVisible();
  await expect(page.locator("[data-row]").filter({ hasText: "Termed" })).not.toContainText(/held|so far/);

  await openPage(page, "/c/rehires/e/2");
  expect(await downloadCsv(page)).toContainEqual(
    expect.objectContaining({
      new_value: "Clerk",
      next_changed_after: "2024-02-29T00:00:00.000Z",
      next_changed_at: "2024-04-30T00:00:00.000Z",
    }),
  );

  await page.setViewportSize({ width: 390, height: 1400 });
  await openPage(page, "/c/rehires/e/2?on=2024-01-31");
  const marker = page.getByRole("table", { name: "Record" }).getByText("Changed").filter({ visible: true });
  await expect(marker).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("columnheader")).toHaveText(["Field", "31 Jan 2024", "Today"]);
});

test("approves pending fields, offers Replace, keeps refused files and input, and merges two ids", {
  tag: "@extended",
}, async ({ page, dashboard }) => {
  const header = "Worker Ref,Name,Email,Locker,Parking";
  const original = createCsvFile("2024-01-31.csv", [header, "C1,Ada,ada@example.com,L7,P2"]);
  const image = { name: "photo.png", mimeType: "image/png", buffer: readFileSync("docs/timeline.png") };
  const files = page.getByRole("list", { name: "Files" });
  await openPage(page, "/admin/import?source=lockers");
  await page.getByLabel("choose files").setInputFiles([original, image]);
  await expect(files).toContainText("photo.png is not a table");
  await expect(page.getByRole("list", { name: "Fields pending review" })).toContainText(/Locker\s*L7/);
  await page.getByRole("checkbox", { name: "Locker" }).check();
  await expectAccessible(page);

  const importButton = page.getByRole("button", { name: "Import 1 file" });
  await expect(importButton).toBeEnabled();
  await page.context().setOffline(true);
  await importButton.click();
  await expect(page.getByText("Fieldtrail could not be reached")).toBeVisible();
  await page.context().setOffline(false);
  await importButton.click();
  await expect(page.getByRole("heading", { name: "1 field pending review" })).toBeVisible();
  await expect(files.getByRole("listitem")).toHaveText([/photo.png/]);
  await page.getByRole("button", { name: "Approve all" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Approve" }).click();
  await expect(page.getByText("pending review", { exact: true })).toBeHidden();

  await openPage(page, "/admin/import");
  await page
    .getByLabel("choose files")
    .setInputFiles([
      createCsvFile("2024-01-31 corrected.csv", [header, "C1,Ada,ada@example.com,L8,P2"]),
      createCsvFile("2024-02-29.csv", [header, "E1,Ada,ada@example.com,L8,P2"]),
    ]);
  await expect(page.getByLabel("Source", { exact: true })).toHaveValue("lockers");
  await page.getByRole("button", { name: "Replace dates already loaded" }).click();
  await expect(files).toContainText("Replaces 2024-01-31.csv");
  await page.getByRole("button", { name: "Import 2 files" }).click();
  await expect(page.getByRole("list", { name: "Runs" })).toContainText("Done");

  await openPage(page, "/admin/c/lockers/fields");
  await page.getByRole("navigation", { name: "Settings of lockers" }).getByText("Merges").click();
  await expect(page.getByRole("list", { name: "Suggested merges" })).toContainText("Ada C1 → E1");
  await page.getByRole("button", { name: "Merge C1 into E1" }).click();
  await expect(page.getByRole("list", { name: "Suggested merges" })).toBeHidden();
  await expect(page.getByRole("button", { name: "Unmerge C1" })).toBeVisible();
  await expectAccessible(page);
  expect(await runJsonCommand(dashboard, "movements", "lockers")).toMatchObject([
    { entity_id: "E1", kind: "joined" },
  ]);
  expect(
    (await runJsonCommand(dashboard, "field", "list", "lockers")).filter(({ pending }) => pending),
  ).toEqual([]);
});

for (const action of ["chosen", "dropped"]) {
  test(`previews a file that is ${action} before hydration`, async ({ page }, testInfo) => {
    const path = testInfo.outputPath(january.name);
    writeFileSync(path, january.buffer);
    const scriptsReleased = Promise.withResolvers();
    await page.route("**/_next/static/**/*.js", (route) =>
      scriptsReleased.promise.then(() => route.continue()),
    );
    await page.goto("/admin/import?source=early", { waitUntil: "commit" });
    const input = page.locator("input[type=file]");
    await expect(input).toBeVisible();
    if (action === "chosen") {
      await input.setInputFiles(path);
    } else {
      const { x, y } = await page.getByText("Drop files or a folder here").boundingBox();
      const browser = await page.context().newCDPSession(page);
      const data = { items: [], files: [path], dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await browser.send("Input.dispatchDragEvent", { type, x, y, data });
      await expect(input).toHaveValue(/staff/);
    }
    scriptsReleased.resolve();
    await expect(page.getByRole("button", { name: "Import 1 file" })).toBeEnabled();
  });
}
