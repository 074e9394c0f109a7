/** Each statement of each scenario fails in turn, both before it runs and after it succeeds. */
import { expect, test } from "vitest";
import { createLog } from "#lib/log.ts";
import { openTestApp } from "../app.ts";
import { runWithFault } from "./inject.ts";
import { expectRecovery, runScenarioCommand, runSuccessfully, runWithoutFault } from "./recovery.ts";
import { sampleCases, selectScenarios, timeout } from "./sampling.ts";
import { SCENARIOS } from "./scenarios.ts";

const log = createLog("silent");

test.for(selectScenarios(SCENARIOS, 1, "statements"))(
  "$title survives the failure of a statement",
  { timeout },
  async (scenario) => {
    let app = await openTestApp({ log });
    const prefix = `s${SCENARIOS.indexOf(scenario)}`;
    let statements = [];
    const states = await runWithoutFault(app, scenario, prefix, async (args) => {
      ({ statements } = await runWithFault(app.db, {}, () => runSuccessfully(app, args)));
    });
    const faults = statements.flatMap(({ writes }, at) => [
      { at },
      ...(writes ? [{ at, applied: true }] : []),
    ]);

    for (const [i, fault] of sampleCases(faults, 2, scenario.title).entries()) {
      const name = `${prefix}-${i}`;
      await app.close();
      app = await openTestApp({ log });
      await scenario.prepare(app, name);
      const { result, failed } = await runWithFault(app.db, fault, () =>
        runScenarioCommand(app, scenario.args(name)),
      );
      expect(result.stderr).not.toContain("unexpected");
      // Every second case reopens the app, to check the stored state instead of the cached state.
      if (i % 2 === 1) {
        await app.close();
        app = await openTestApp({ settings: app.settings, log });
      }
      await expectRecovery(app, scenario, name, states, {
        acknowledged: result.code === 0,
        fault: `statement ${fault.at} (${failed}) failing ${fault.applied ? "after" : "before"} it ran`,
      });
    }
  },
);
