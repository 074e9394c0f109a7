import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./support/fixtures.ts";
import { openPage, reloadPage } from "./support/pages.ts";

const getHeading = (page) => page.getByRole("heading", { level: 1 });

async function importSnapshots(dashboard, source, snapshots) {
  const files = snapshots.map((records, i) => {
    const file = join(dashboard.directory, `${source} 2024-03-${i ? "10" : "03"}.jsonl`);
    writeFileSync(file, records.map((record) => JSON.stringify(record)).join("\n"));
    return file;
  });
  await dashboard.runCli(["import", ...files, "--source", source, "--id", "id"]);
  return `/c/${encodeURIComponent(source)}`;
}

test("renders unusual ids and values as text at phone width, without requests to other hosts", async ({
  page,
  dashboard,
}) => {
  const ids = ["a/b", "..", "100% ?#&", "%2F", "<b>\"q'", "مدير"];
  const buildRecords = (title) =>
    ids.map((id, i) => ({ id, name: `<img src=x> ${i}`, title, manager: ids[0] }));
  const path = await importSnapshots(dashboard, "Ödd one", [
    buildRecords("=1+1"),
    buildRecords("x".repeat(10_000)),
  ]);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(dashboard.url) || problems.push(request.url()));
  await page.setViewportSize({ width: 375, height: 740 });
  const getOverflowWidth = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

  await openPage(page, `${path}?on=nonsense&page=-1&sort=;&is=99:x&columns=x,2,2`);
  expect(await getOverflowWidth()).toBe(0);
  for (const [i, id] of ids.entries()) {
    await page.getByRole("link", { name: `<img src=x> ${i}` }).click();
    await expect(getHeading(page)).toHaveText(`<img src=x> ${i}`);
    await expect(page).toHaveTitle(`Employee ${id} · Fieldtrail`);
    await expect(page.getByText(`ID ${id}`, { exact: true })).toBeVisible();
    await expect(page.getByRole("heading", { name: "Between 3 and 10 Mar 2024" })).toBeVisible();
    expect(await getOverflowWidth()).toBe(0);
    await page.goBack();
  }
  expect((await page.getByRole("banner").boundingBox()).height).toBeLessThan(70);
  await page.getByRole("button", { name: "Menu", exact: true }).click();
  await page.getByRole("link", { name: "Fields", exact: true }).click();
  await expect(getHeading(page)).toHaveText("Fields");
  await expect(page.getByRole("navigation", { name: "Main" })).toBeHidden();
  expect(problems).toEqual([]);
  expect((await openPage(page, `${path}/e/nobody`)).status()).toBe(404);
  await expect(getHeading(page)).toHaveText("Page not found");
  await expectAccessible(page);
});

test("applies display settings, keyboard shortcuts and the dark theme", { tag: "@extended" }, async ({
  page,
  dashboard,
}) => {
  const path = await importSnapshots(dashboard, "crew", [
    [
      { id: "1", callsign: "Otter", stage: "Aboard" },
      { id: "2", callsign: "Heron", stage: "Ashore" },
    ],
  ]);
  await openPage(page, `/admin${path}/display`);
  await page.getByLabel("Singular").fill("sailor");
  await page.getByLabel("Plural").fill("sailors");
  await page.getByRole("button", { name: "Save wording" }).click();
  await page.getByLabel("Name", { exact: true }).selectOption("Callsign");
  await page.getByLabel("Status", { exact: true }).selectOption("Stage");
  await page.getByRole("button", { name: "Save roles" }).click();
  await page.getByRole("checkbox", { name: "Ashore" }).uncheck();
  await page.getByRole("button", { name: "Save statuses" }).click();
  await expect(page.getByText("Saved.")).toHaveCount(3);
  await expectAccessible(page);

  for (const key of "gd") await page.keyboard.press(key);
  const names = page.getByRole("table").getByRole("link");
  await expect(names).toHaveText(["Otter"]);
  await expect(page.getByText("1 sailor", { exact: true })).toBeVisible();
  await page.keyboard.press("/");
  await page.keyboard.type("heron");
  await page.getByRole("link", { name: "Look among everyone" }).click();
  await expect(names).toHaveText(["Heron"]);

  await page.keyboard.press("/");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await expect(page).not.toHaveURL(/q=/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitemradio", { name: "Dark theme" }).click();
  await reloadPage(page);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
