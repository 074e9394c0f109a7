import { startBamboohrSimulator } from "#lib/connectors/bamboohr/simulator/server.ts";
import { createAccount, createEmployee, createJobRow, createPayRow } from "#test/bamboohr-account.ts";
import { test as base, expect, expectAccessible, startDashboard } from "./support/fixtures.ts";
import { openPage, reloadPage } from "./support/pages.ts";

const createMira = () =>
  createEmployee(
    41,
    { firstName: "Mira", lastName: "Lund" },
    {
      jobInfo: [
        createJobRow("2020-02-03"),
        createJobRow("2022-05-02", { jobTitle: "Team Lead" }),
        createJobRow("2099-01-05", { jobTitle: "Director" }),
      ],
      compensation: [createPayRow("2020-02-03", "61000.00"), createPayRow("2022-05-02", "72000.00")],
    },
  );

/** Provides an empty dashboard whose BambooHR URL points to a simulator. */
const test = base.extend({
  site: async ({ browser, viewport }, use) => {
    const simulator = await startBamboohrSimulator(createAccount([createMira()]));
    const dashboard = await startDashboard({ env: { FIELDTRAIL_BAMBOOHR_URL: simulator.url } });
    const context = await browser.newContext({ baseURL: dashboard.url, viewport });
    await dashboard.signIn(context);
    await use({ simulator, dashboard, page: await context.newPage() });
    await context.close();
    await dashboard.stop();
    await simulator.close();
  },
});

test("connecting BambooHR imports dated history, and a failed sync shows a warning", async ({ site }) => {
  const { page, simulator, dashboard } = site;
  const getButton = (name, scope = page) => scope.getByRole("button", { name, exact: true });
  const finishedRuns = page.getByRole("region", { name: "Latest runs" }).getByText("Done", { exact: true });
  await openPage(page, "/");
  await page.getByRole("link", { name: "Connect BambooHR" }).click();
  await page.getByLabel("Subdomain").fill("acme");
  await page.getByLabel("API key").fill("wrong");
  await getButton("Test connection").click();
  await expect(page.getByText("did not accept the API key")).toBeVisible();
  await page.getByLabel("API key").fill(simulator.key);
  await getButton("Test connection").click();
  await expect(page.getByText("The key works, through Datasets")).toBeVisible();
  await expectAccessible(page);
  await getButton("Connect and sync").click();
  await expect(finishedRuns).toHaveCount(1);

  await page.getByLabel("Repeat").selectOption("Mondays at 06:00");
  await page.getByLabel("Time zone").selectOption("Europe/Oslo");
  await getButton("Save schedule").click();
  await expect(page.getByText(/Next sync: .*06:00 Oslo time/)).toBeVisible();
  await getButton("Enable as restricted", page.getByRole("listitem", { name: "Pay" })).click();
  await expect(finishedRuns).toHaveCount(3);

  await openPage(page, "/c/acme/e/41");
  await expect(page.getByRole("heading", { name: "Mira Lund" })).toBeVisible();
  for (const text of ["Team Lead", "2 May 2022", "72,000 USD"])
    await expect(page.getByRole("main")).toContainText(text);
  await expect(page.getByRole("heading", { name: /2 May 2022.*recorded/ })).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Scheduled" }).first()).toContainText("Director");

  const oldKey = simulator.key;
  simulator.key = "0123456789abcdef";
  await expect(dashboard.runCli(["sync", "acme"])).rejects.toThrow("401");
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Changes" }).click();
  const warning = page.getByRole("region", { name: "Sync warnings" });
  await expect(warning).toContainText("The last sync of acme failed");
  await warning.getByRole("link").click();
  await page.getByLabel("API key").waitFor();
  await expectAccessible(page);
  await page.getByLabel("API key").fill(simulator.key);
  await getButton("Replace credentials").click();
  await expect(warning).toBeHidden();
  await reloadPage(page);
  for (const key of [oldKey, simulator.key])
    expect((await page.content()) + dashboard.log()).not.toContain(key);
});

test("loads the demo company from the empty dashboard", { tag: "@extended" }, async ({ site: { page } }) => {
  await openPage(page, "/");
  await page.getByRole("button", { name: "Load the demo company" }).click();
  await page.waitForURL("/c/demo/overview", { timeout: 80_000 });
  await expect(
    page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Directory" }),
  ).toBeVisible();
  await expect(page.getByRole("button", { name: "Search" })).toBeVisible();
  await openPage(page, "/admin");
  await page.getByRole("button", { name: "Sync now" }).click();
  await expect(page.getByRole("region", { name: "Latest runs" })).toContainText(/\b2 joined/);
});
