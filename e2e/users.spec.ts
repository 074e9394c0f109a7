import { expect, expectAccessible, test } from "./support/fixtures.ts";
import { openPage } from "./support/pages.ts";
import { importCsvSnapshots } from "./support/snapshots.ts";

test("the invitation form finds a manager by name, and suggests the exact values of a scope", async ({
  page,
  dashboard,
}) => {
  await importCsvSnapshots(dashboard, "scoped", "id,Name,Manager,work_location", {
    "2024-01-31": ["e1,Ada Ash,,Berlin", "e2,Ben Bay,Ada Ash,Austin"],
  });
  await page.setViewportSize({ width: 1280, height: 600 });
  await openPage(page, "/admin/users");
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByRole("button", { name: "Add a limit" }).click();
  await page.getByRole("combobox", { name: "Collection" }).selectOption("scoped");
  const suggestion = page.locator("datalist").last().locator("option");
  const manager = page.getByRole("combobox", { name: "Manager" });
  await manager.fill("ash");
  await expect(suggestion).toHaveAttribute("value", "e1");
  await manager.fill("e1");
  await expect(manager).toHaveAccessibleDescription(/^Ada Ash/);

  await page.getByRole("button", { name: "Add a limit" }).click();
  await page.getByLabel("Condition").last().selectOption("Work location is");
  const value = page.getByRole("combobox", { name: "Value" });
  await value.fill("berlin");
  await expect(value).toHaveAccessibleDescription("Nobody has exactly this value now.");
  await expect(suggestion).toHaveAttribute("value", "Berlin");
  await expectAccessible(page);
  await value.fill("Berlin");

  await page.getByLabel("Email").fill("admin@example.com");
  // A DOM click does not scroll, so the error appears below the dialog's visible area.
  await page.getByRole("button", { name: "Create link" }).evaluate((button) => button.click());
  await expect(page.getByText("admin@example.com is already a user")).toBeInViewport();
  await page.getByLabel("Email").fill("scoped@example.com");
  await page.getByRole("button", { name: "Create link" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(
    page.getByText("scoped: reporting line of Ada Ash; scoped: Work location is Berlin"),
  ).toBeVisible();
});

test("says that a scope's field is missing, and offers a reporting line only with a manager field", async ({
  page,
  dashboard,
}) => {
  await importCsvSnapshots(dashboard, "flat", "id,Name,Location", { "2024-01-31": ["e1,Ada Ash,Berlin"] });
  await dashboard.runCli("user add flat@example.com --role analyst --scope flat:Country=DE".split(" "));
  await openPage(page, "/admin/users");
  await expect(page.getByText("flat: nobody, because it has no field “Country”")).toBeVisible();
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByRole("button", { name: "Add a limit" }).click();
  await page.getByRole("combobox", { name: "Collection" }).selectOption("flat");
  await expect(page.getByLabel("Condition").locator("option")).toHaveText(["Location is", "Name is"]);
});

test("names managers by their id, and nobody else outside a row scope", async ({
  anonymousPage: page,
  dashboard,
}) => {
  const rows = ["e1,Ada Ash,,Berlin", "e2,Cy Cole,e1,Berlin"];
  await importCsvSnapshots(dashboard, "lines", "id,Name,Manager,Location", {
    "2024-01-31": [...rows, "e3,Ben Bay,e1,Austin"],
    "2024-02-29": [...rows, "e3,Ben Bay,e1,Austin", "e4,Di Dale,e3,Austin"],
  });
  await dashboard.signIn(page.context(), "austin", ["--role", "analyst", "--scope", "lines:Location=Austin"]);
  for (const path of ["", "/headcount?by=Manager", "/fields/Manager"]) {
    await page.goto(`/c/lines${path}`);
    await expect(page.getByRole("table")).toContainText("Ada Ash (e1)");
  }
  await page.goto("/c/lines/events");
  await expect(page.getByRole("row", { name: "Di Dale" })).toContainText("Manager: Ben Bay (e3)");
  await page.goto("/c/lines/events?manager=e2&manager=e3");
  await expect(page.getByRole("row", { name: "Di Dale" })).toContainText("Manager: Ben Bay (e3)");
  expect(await page.content()).not.toContain("Cy Cole");
});
