import { listDemoEmployees } from "#test/demo.ts";
import { test as base } from "./fixtures.ts";

export { expect, expectAccessible } from "./fixtures.ts";

/** Provides the demo company at `/c/demo`. It is loaded once per worker, so tests must not modify it. */
export const test = base.extend({
  demo: [
    async ({ dashboard }, use) => {
      const loadedAt = Date.now();
      await dashboard.runCli(["demo"]);
      await use({
        loadedAt,
        /** The generator's expected records, as of `day` or today. */
        listPeople: (day = undefined) => listDemoEmployees({ loadedAt, day }),
        /** The expected records as entered in the source by `knownAt`. */
        listPeopleKnownAt: (knownAt) => listDemoEmployees({ loadedAt, knownAt }),
        getDayBefore: (days) => new Date(loadedAt - days * 86_400_000).toISOString().slice(0, 10),
      });
    },
    { scope: "worker", auto: true, timeout: 120_000 },
  ],
});
