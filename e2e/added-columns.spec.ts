import { expect, expectAccessible, test } from "./support/fixtures.ts";
import { openPage } from "./support/pages.ts";

test("the bridge links to its people before a column is added, and the directory names a dropped one", async ({
  page,
  dashboard,
}) => {
  const snapshots = {
    "2024-01-31": "id,Name,Salary\n1,Ada Ash,100\n2,Ben Bay,100",
    "2024-02-29":
      "id,Name,Salary,Department,Level\n1,Ada Ash,110,Sales,L1\n2,Ben Bay,100,Sales,L1\n3,Cy Cole,100,Sales,L1",
    "2024-03-31": "id,Name\n1,Ada Ash\n2,Ben Bay\n3,Cy Cole",
  };
  for (const [day, stdin] of Object.entries(snapshots))
    await dashboard.runCli(["import", "-", "--source", "added", "--id", "id", "--at", day, "--accept"], {
      stdin,
    });

  await openPage(page, "/c/added/events");
  await expect(page.getByRole("row", { name: "Ada Ash" }).getByRole("term")).toHaveText(["Salary"]);

  await openPage(page, "/c/added/headcount?group=Sales");
  const figures = page.getByRole("list", { name: "Bridge totals" }).getByRole("listitem");
  await expect(figures.first()).toContainText("Opening 2");
  await expectAccessible(page);
  await figures.first().getByRole("link").click();
  await expect(page.getByText("2 found among those listed on 31 Jan 2024")).toBeVisible();
  await page.goBack();
  await figures.last().getByRole("link").click();
  await expect(page.getByText("3 found among those listed")).toBeVisible();
  await expect(page.getByText('has not reported "Department", "Level" since 29 Feb 2024')).toBeVisible();
});
