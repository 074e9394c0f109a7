import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { runFieldtrail, startServer } from "#test/process.ts";
import { addAndSignIn } from "#test/sign-in.ts";
import { findChromiumOnPath } from "../../scripts/browser.mjs";

/**
 * Starts the production build on an empty data directory. `runCli` runs a command against it and expects exit
 * code 0.
 */
export async function startDashboard(options = {}) {
  const directory = mkdtempSync(join(tmpdir(), "fieldtrail-e2e-"));
  const dataDir = join(directory, "data");
  const server = await startServer(dataDir, options);
  const users = new Map();
  return {
    ...server,
    directory,
    dataDir,
    async runCli(args, cliOptions = {}) {
      const result = await runFieldtrail(dataDir, args, cliOptions);
      expect(result.code, result.stderr).toBe(0);
      return result;
    },
    /** Returns a signed-in user, created on first use with `grants` as its `user add` options. */
    getUser(name = "admin", grants = ["--role", name]) {
      if (!users.has(name))
        users.set(name, addAndSignIn({ ...server, dataDir }, `${name}@example.com`, grants));
      return users.get(name);
    },
    /** Signs `context` in as the admin, or as the user described by the remaining `getUser` arguments. */
    async signIn(context, ...user) {
      await context.addCookies([(await this.getUser(...user)).cookie]);
    },
    async stop() {
      await server.stop();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}

/**
 * The tests of a worker share one dashboard, so each must use unique source names. `page` is signed in as an
 * admin.
 */
export const test = base.extend({
  launchOptions: [{ executablePath: findChromiumOnPath(), args: ["--disable-gpu"] }, { scope: "worker" }],
  dashboard: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright requires a destructuring pattern
    async ({}, use) => {
      const dashboard = await startDashboard();
      await use(dashboard);
      await dashboard.stop();
    },
    { scope: "worker" },
  ],
  baseURL: ({ dashboard }, use) => use(dashboard.url),
  context: async ({ context, dashboard }, use) => {
    await dashboard.signIn(context);
    await use(context);
  },
  /** A page without a session. */
  anonymousPage: async ({ browser, baseURL, viewport }, use) => {
    const context = await browser.newContext({ baseURL, viewport });
    await use(await context.newPage());
    await context.close();
  },
  /** A page signed in as an analyst with access to all sources but no restricted fields. */
  analystPage: async ({ browser, baseURL, viewport, dashboard }, use) => {
    const context = await browser.newContext({ baseURL, viewport });
    await dashboard.signIn(context, "analyst");
    await use(await context.newPage());
    await context.close();
  },
});

/** `npm test` omits the dark theme, to save time. */
const COLOR_SCHEMES = process.env.TEST_SUITE === "standard" ? ["light"] : ["dark", "light"];

/** Runs axe on the current page in each theme. */
export async function expectAccessible(page) {
  // Next.js streams the title, so it can arrive after the content.
  await expect(page).toHaveTitle(/./);
  for (const colorScheme of COLOR_SCHEMES) {
    await page.emulateMedia({ colorScheme });
    // The default mode opens a second page per check, which is needed only for cross-origin frames.
    const axe = new AxeBuilder({ page }).setLegacyMode();
    // Only the color rules depend on the theme.
    const colorRules = ["color-contrast", "link-in-text-block"];
    const { violations } = await (colorScheme === "dark" ? axe.withRules(colorRules) : axe).analyze();
    expect(
      violations.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes.map(({ html }) => html).join(" | ")}`),
    ).toEqual([]);
  }
}

export { expect };
