/** On a server, the connection drops before or after each request in turn, and stays down. */
import { afterAll, expect, test } from "vitest";
import { createLog } from "#lib/log.ts";
import { createServerSettings, openTestApp } from "../app.ts";
import { startClickHouse } from "../clickhouse.ts";
import { startProxy } from "../proxy.ts";
import { expectRecovery, runScenarioCommand, runWithoutFault } from "./recovery.ts";
import { sampleCases, selectScenarios, timeout } from "./sampling.ts";
import { SCENARIOS } from "./scenarios.ts";

const server = await startClickHouse();
const proxy = await startProxy(server.url);
afterAll(() => {
  proxy.stop();
  return server.stop();
});

/** Runs a command while requests from index `at` on are dropped. Returns its result and its statements. */
async function runWithDroppedRequests(app, args, { at = Infinity, action = "drop" }) {
  const statements = [];
  proxy.intercept = ({ sql }) => {
    if (sql.includes("owners")) return statements.length > at ? "drop" : undefined;
    const index = statements.push(sql) - 1;
    if (index >= at) return index === at ? action : "drop";
  };
  const result = await runScenarioCommand(app, args);
  proxy.intercept = () => {};
  return { result, statements };
}

test.for(selectScenarios(SCENARIOS, 1, "connections"))(
  "$title survives a lost connection",
  { timeout },
  async (scenario) => {
    const open = () => openTestApp({ settings: createServerSettings(proxy.url), log: createLog("silent") });
    let app = await open();
    const prefix = `c${SCENARIOS.indexOf(scenario)}`;
    let statements = [];
    const states = await runWithoutFault(app, scenario, prefix, async (args) => {
      ({ statements } = await runWithDroppedRequests(app, args, {}));
    });
    const faults = statements.map((sql, at) => ({
      at,
      action: /^(INSERT|ALTER)/.test(sql) ? "drop-after" : "drop",
    }));

    for (const [i, fault] of sampleCases(faults, 2, scenario.title).entries()) {
      const name = `${prefix}-${i}`;
      await app.close();
      app = await open();
      await scenario.prepare(app, name);
      const { result, statements: sent } = await runWithDroppedRequests(app, scenario.args(name), fault);
      if (result.code !== 0) expect(result.stderr).toContain("could not be reached");
      await expectRecovery(app, scenario, name, states, {
        acknowledged: result.code === 0,
        fault: `${fault.action} at request ${fault.at} (${sent[fault.at]?.slice(0, 60)})`,
      });
    }
    await app.close();
  },
);
