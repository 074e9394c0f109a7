import { ENTRA_APP, EntraSimulator } from "#test/entra-simulator.ts";
import { expect, expectAccessible, test } from "./support/fixtures.ts";
import { downloadCsv, openPage } from "./support/pages.ts";
import { importCsvSnapshots } from "./support/snapshots.ts";

const getDay = (daysAgo) => new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10);

test("an admin links HR to Entra, finds a leaver who is still enabled, and erases both records", {
  tag: "@extended",
}, async ({ page, anonymousPage, dashboard }) => {
  test.slow();
  await importCsvSnapshots(dashboard, "linkhr", "id,Name,Email,Status,Title", {
    [getDay(60)]: ["e1,Ada Ash,ada@example.com,Active,Clerk", "e2,Ben Bay,ben@example.com,Active,Clerk"],
    [getDay(30)]: ["e1,Ada Ash,ada@example.com,Terminated,Clerk", "e2,Ben Bay,ben@example.com,Active,Lead"],
  });
  const simulator = await EntraSimulator.start();
  try {
    simulator.setUser("u1", { displayName: "A. Ash", mail: "Ada@example.com", accountEnabled: true });
    simulator.setUser("u2", {
      displayName: "B. Bay",
      mail: "ben@example.com",
      jobTitle: "Clerk",
      accountEnabled: true,
    });
    simulator.setUser("u3", { displayName: "Old printer", accountEnabled: false });
    const { tenantId, clientId, clientSecret } = ENTRA_APP;
    const options = ["--tenant-id", tenantId, "--client-id", clientId, "--base-url", simulator.url];
    await dashboard.runCli(["source", "add", "entra", "linkad", ...options], {
      env: { ENTRA_CLIENT_SECRET: clientSecret },
    });
    await dashboard.runCli(["sync", "linkad"]);
  } finally {
    await simulator.close();
  }

  await openPage(page, "/admin/c/linkhr/links?with=linkad");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save link" }).click();
  await expect(page.getByText("Terminated in linkhr, and still enabled in linkad")).toBeVisible();
  await expect(
    page.getByRole("row", { name: "Ada Ash" }).getByRole("cell", { name: "30", exact: true }),
  ).toBeVisible();
  await expect(page.getByRole("link", { name: "Only in linkad 0" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Different values" }).click();
  await expect(page.getByRole("row", { name: "Ben Bay" })).toContainText("LeadClerk");
  expect(await downloadCsv(page)).toMatchObject([
    { entity_id: "e2", other_entity_id: "u2", value: "Lead", other_value: "Clerk", changed_last: "linkhr" },
  ]);

  await openPage(page, "/c/linkad/reconcile");
  await expect(page.getByText("Terminated in linkhr, and still enabled in linkad")).toBeVisible();
  expect(await downloadCsv(page)).toMatchObject([{ kind: "ended_in_other", entity_id: "u1" }]);
  const grants = ["--role", "analyst", "--sources", "linkad,linkhr"];
  await dashboard.signIn(anonymousPage.context(), "linked", grants);
  await anonymousPage.goto("/");
  await expect(anonymousPage).toHaveURL(/c\/linkhr\/overview/);

  await openPage(page, "/c/linkhr/e/e1");
  const linkedTimeline = page.getByRole("region", { name: "In linkad: A. Ash" });
  await expect(linkedTimeline).toContainText("Account enabled");
  // The account was first synced today, which is the end of the axis that both timelines share.
  const getJoinOffset = async (timeline) => (await timeline.getByRole("listitem").first().boundingBox()).x;
  const ownOffset = await getJoinOffset(page.getByRole("region", { name: "Timeline" }));
  expect(await getJoinOffset(linkedTimeline)).toBeGreaterThan(ownOffset + 300);
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(linkedTimeline.getByText("true", { exact: true }).last()).toBeVisible();
  await openPage(page, "/admin/c/linkhr/erase?id=e1");
  await page.getByLabel("Also erase A. Ash (id u1) from linkad").check();
  await page.getByLabel("Type their id to confirm").fill("e1");
  await page.getByRole("button", { name: "Erase permanently" }).click();
  await expect(page.getByText("Erased, and removed from the disk")).toBeVisible({ timeout: 30_000 });
  const statuses = await Array.fromAsync(["linkhr/e/e1", "linkad/e/u1", "linkad/e/u2"], async (path) =>
    (await page.request.get(`/c/${path}`)).status(),
  );
  expect(statuses).toEqual([404, 404, 200]);
});

test("proposes an email field against email ids, and reports a key that matches nobody", async ({
  page,
  dashboard,
}) => {
  await importCsvSnapshots(dashboard, "keyhr", "id,Name,Email,Status", {
    "2024-01-31": ["e1,Ada Ash,ada@example.com,Terminated", "e2,Ben Bay,ben@example.com,Active"],
  });
  await importCsvSnapshots(dashboard, "keyad", "id,Name", {
    "2024-01-31": ["ADA@example.com,A. Ash", "ben@example.com,B. Bay"],
  });
  await openPage(page, "/admin/c/keyhr/links?with=keyad");
  await page.getByRole("button", { name: "Save link" }).click();
  await expect(page.getByRole("row", { name: "Ada Ash A. Ash" })).toBeVisible();

  await page.getByRole("link", { name: "Edit link" }).click();
  await page.getByLabel("Key in keyhr").selectOption("The record's id");
  await page.getByRole("button", { name: "Save link" }).click();
  await expect(page.getByText("1 in keyhr and 2 in keyad have no match")).toBeVisible();
});
