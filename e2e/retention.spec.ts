import { json } from "node:stream/consumers";
import { expect, expectAccessible, test } from "./support/fixtures.ts";
import { openPage } from "./support/pages.ts";
import { importCsvSnapshots } from "./support/snapshots.ts";

test("an admin is warned of a missing backup, downloads a person's data, and previews a retention rule", {
  tag: "@extended",
}, async ({ page, dashboard }) => {
  await importCsvSnapshots(dashboard, "retained", "id,name,status", {
    "2015-01-01": ["1,Ada Ash,Active", "2,Ben Bay,Active"],
    "2016-01-01": ["1,Ada Ash,Terminated", "2,Ben Bay,Active"],
  });
  await openPage(page, "/admin");
  await expect(page.getByText("There is no backup yet.")).toBeVisible();
  await dashboard.runCli(["backup", `${dashboard.directory}/first.backup`, "--unencrypted"]);
  await expect(page.getByText(/^The last backup was on [^.]+\.$/)).toBeVisible();

  await openPage(page, "/admin/c/retained/erase?id=1");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download their data" }).click();
  const { versions } = await json(await (await download).createReadStream());
  expect(versions[0].values).toMatchObject({ name: "Ada Ash" });

  await expect(page.getByText("Off: leavers are kept")).toBeVisible();
  await page.getByLabel("Years after leaving").fill("5");
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByRole("list", { name: "Leavers to erase" }).getByRole("link")).toHaveText([
    "Ada Ash",
  ]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Erase leavers after 5 years" }).click();
  await expect(page.getByText("On: whoever left more than 5 years ago")).toBeVisible();
});
