import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./support/demo.ts";
import { downloadCsv, openPage } from "./support/pages.ts";

const getRows = (page, table) => page.getByRole("table", { name: table }).locator("tbody tr");

test("reviews a period, signs it off, and finds a later correction in the next review", async ({
  page,
  analystPage,
  dashboard,
}) => {
  const importSalaries = (day, salaries, ...options) => {
    const file = join(dashboard.directory, `payroll-${day}.csv`);
    const lines = ["Ada Ash", "Ben Bay", "Cy Cole"].map(
      (name, index) => `${index + 1},${name},Sales,${salaries[index]}`,
    );
    writeFileSync(file, ["id,Name,Department,Salary", ...lines].join("\n"));
    return dashboard.runCli(["import", file, "--source", "payroll", "--id", "id", "--accept", ...options]);
  };
  await importSalaries("2024-01-31", [50_000, 40_000, 30_000]);
  await importSalaries("2024-02-29", [51_000, 60_000, 31_000]);
  const clickButton = (name, parent = page) => parent.getByRole("button", { name, exact: true }).click();
  const rows = getRows(page, "Review rows");

  await openPage(page, "/c/payroll/review");
  await page.getByLabel("First day").fill("2024-02-01");
  await page.getByLabel("Last day").fill("2024-02-29");
  await clickButton("Start review");
  await expect(rows).toHaveCount(3);
  await page.keyboard.press("/");
  await expect(page.getByRole("combobox", { name: "Show" })).toBeFocused();
  await openPage(analystPage, "/c/payroll/review");
  await expect(analystPage.getByText("changes to restricted fields that you do not see")).toBeVisible();
  await expect(analystPage.getByRole("main")).not.toContainText(/Ben Bay|Sign off/);

  await page.getByRole("combobox", { name: "Size" }).selectOption("Increase over 10%");
  await expect(rows).toHaveText([/^[^%]*Ben Bay[^%]*\+20,000\+50\.0%[^%]*$/]);
  await page.getByLabel("Select Ben Bay, Salary").check();
  await page.getByLabel("Comment").fill(" ");
  await clickButton("Flag 1 selected");
  await expect(page.getByText("Enter a comment to flag a row.")).toBeVisible();
  await page.getByLabel("Comment").fill("=Not approved");
  await clickButton("Flag 1 selected");
  await expect(rows).toHaveText([/Flagged.*=Not approved/]);
  await page.getByRole("combobox", { name: "Size" }).selectOption("Any");
  await clickButton("Approve Ada Ash, Salary");
  await expect(page.getByText("2 of 3 reviewed, 1 flagged")).toBeVisible();
  await expect(page.locator("main :focus")).toHaveCount(1);
  await expectAccessible(page);
  await clickButton("Sign off this review");
  await expect(page.getByRole("dialog")).toContainText("First approve or flag 1 pending row.");
  await expect(page.getByRole("dialog").getByRole("button", { name: "Sign off" })).toBeDisabled();
  await clickButton("Cancel");
  await expect(page.getByRole("button", { name: "Sign off this review" })).toBeFocused();
  await clickButton("Approve all 1 pending");
  await clickButton("Approve", page.getByRole("dialog", { name: "Approve 1 pending row?" }));
  await expect(page.getByText("3 of 3 reviewed")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
  await clickButton("Sign off this review");
  await expect(page.getByRole("dialog")).toContainText("1 row is flagged");
  await clickButton("Sign off", page.getByRole("dialog"));
  await expect(page.getByText("Signed off by admin@example.com")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
  expect(await downloadCsv(page, "Evidence")).toMatchObject([
    { new_value: "51000", decision: "approved", signed_by: "admin@example.com", signed_row_count: "3" },
    { new_value: "60000", decision: "flagged", comment: "'=Not approved", decided_by: "admin@example.com" },
    { new_value: "31000", decision: "approved" },
  ]);

  await importSalaries("2024-02-29", [51_000, 42_000, 30_000], "--replace");
  await clickButton("Start review");
  await expect(rows).toHaveText([/Ben Bay.*Corrected.*42,000.*Signed as.*60,000/, /Cy Cole.*Retracted/]);
});

test("explains the demo's restatement, and shows the directory, a timeline and the bridge as they were known", async ({
  page,
  demo,
  dashboard,
}) => {
  await openPage(page, "/c/demo/review?review=1");
  await expect(page.getByText("Signed off by the demo on")).toBeVisible();
  await page.getByRole("link", { name: "Has the headcount been restated since?" }).click();
  const sentence = page.getByText(/when reported on .* now, because of .*back-dated/);
  const [reported, current] = /was (\S+) when .* is (\S+) now/.exec(await sentence.textContent()).slice(1);
  const toNumber = (text) => Number(text.replace(",", ""));
  const causes = await downloadCsv(page);
  expect(causes.reduce((sum, row) => sum + (row.counts_now - row.counted_then), toNumber(reported))).toBe(
    toNumber(current),
  );
  await expectAccessible(page);

  const [day, knownOn] = [demo.getDayBefore(28), demo.getDayBefore(27)];
  const leaver = causes.find(({ cause }) => cause === "back-dated termination");
  await page.getByRole("link", { name: /^Reported on/ }).click();
  await expect(page.getByText(`${reported} employed on`)).toBeVisible();
  await expect(page.getByLabel("Known on", { exact: true })).toHaveValue(knownOn);
  await page.getByRole("searchbox").fill(leaver.name);
  await expect(getRows(page, "Directory")).toHaveCount(1);
  expect(await downloadCsv(page)).toMatchObject([{ ID: leaver.entity_id }]);
  await page.getByRole("link", { name: leaver.name }).click();
  await expect(page.getByRole("heading", { name: leaver.name, level: 1 })).toBeVisible();
  await expect(page.getByText("As known on").first()).toBeAttached();
  await expect(page.getByText("Direct reports")).toBeVisible();
  await expect(page.getByRole("link", { name: /^Direct reports/ })).toHaveCount(0);
  await expect(page.getByText(/^Terminated \d/)).toHaveCount(0);
  await page.getByRole("button", { name: "Reset date: Known on" }).click();
  await expect(page.getByText(/^Terminated \d/)).toBeVisible();

  await openPage(page, `/c/demo/headcount?to=${day}`);
  const closing = page.getByRole("list", { name: "Bridge totals" }).getByRole("listitem").last();
  await expect(closing).toContainText(current);
  await page.getByLabel("Known on", { exact: true }).fill(knownOn);
  await expect(closing).toContainText(reported);

  await openPage(page, "/c/demo/headcount/restatement?reported=2999-01-01");
  await expect(page.getByText(/when reported on .* 20\d\d, and has not changed/)).toBeVisible();

  await openPage(page, "/admin/audit?target=demo");
  await page.getByRole("combobox", { name: "Restricted field" }).selectOption({ label: "Pay rate" });
  await expect(page).toHaveURL(/field=payRate/);
  await expect(getRows(page, "Audit log").first()).toContainText("Pay rate");
  await dashboard.runCli(["field", "set", "demo", "payRate", "--policy", "restricted"]);
  await openPage(page, "/admin/audit?target=demo&action=setting");
  await expect(getRows(page, "Audit log").first()).toContainText('made "Pay rate" restricted');
});
