import { setMaxListeners } from "node:events";
import { afterAll, expect } from "vitest";
import { scheduler } from "#lib/auth/viewer.ts";
import { AccountFactory } from "#lib/connectors/hubspot/account.ts";
import { HubspotApi } from "#lib/connectors/hubspot/api.ts";
import { RETRY_DELAYS_MS } from "#lib/connectors/hubspot/retry-delays.ts";
import { RETRY_POLICY } from "#lib/connectors/retry.ts";
import { getSource } from "#lib/sources/registry.ts";
import { startSync } from "#lib/sources/sync.ts";
import { listCommandRows, runTestCommand } from "./command.ts";
import { HubspotSimulator } from "./hubspot-simulator/server.ts";

RETRY_POLICY.backoffMs = 1;
Object.assign(RETRY_DELAYS_MS, { search: 5, locked: 5, outOfOrder: 1 });

export const HOUR_MS = 3_600_000;

/** The clock shared by all apps and simulators in a test file. */
export const clock = {
  time: Date.parse("2027-01-04T09:00:00Z"),
  now: () => clock.time,
  tick(ms = 1000) {
    clock.time += ms;
    return clock.time;
  },
};

export const toIsoString = (at) => new Date(at).toISOString();

const simulators = [];
afterAll(() => {
  for (const simulator of simulators) simulator.close();
});

/** Starts a simulator that logs its requests in `requests`. Set `onRequest` to intercept them. */
export async function startHubspotSimulator(behavior = {}) {
  const simulator = await HubspotSimulator.start({
    now: clock.now,
    intercept(request) {
      simulator.requests.push(request);
      return simulator.onRequest?.(request);
    },
    ...behavior,
  });
  simulator.requests = [];
  simulators.push(simulator);
  return simulator;
}

export const isSearch = ({ path }) => path.endsWith("/search");
export const isBatchRead = ({ path }) => /\/objects\/.*\/batch\/read$/.test(path);

/** Adds a source on a new simulator. The listing helpers query its first object. */
export async function connectHubspot(
  app,
  { objects = "deals", delay = "1h", env = undefined, ...behavior } = {},
) {
  const simulator = await startHubspotSimulator(behavior);
  const name = `crm${simulators.length}`;
  const options = [
    "--objects",
    objects,
    "--base-url",
    simulator.url,
    "--delay",
    delay,
    "--search-rate",
    "1000",
  ];
  const added = await runTestCommand(app, ["source", "add", "hubspot", name, ...options], {
    env: env ?? { HUBSPOT_ACCESS_TOKEN: simulator.behavior.token },
  });
  expect(added.code, added.stderr).toBe(0);
  const [first] = getSource(app, name).config.objects;
  const crm = {
    app,
    name,
    simulator,
    collection: `${name}/${first.part}`,
    store: simulator.getStore(first.type),
    trySync(...flags) {
      clock.tick();
      return runTestCommand(crm.app, ["sync", name, ...flags]).finally(clock.tick);
    },
    async sync(...flags) {
      const result = await crm.trySync(...flags);
      expect(result.code, result.stderr).toBe(0);
      return result;
    },
    poll() {
      clock.tick();
      return startSync(crm.app, scheduler, name, { mode: "poll" }).finished.finally(clock.tick);
    },
    getCursors: async () =>
      (await crm.app.getCollection(getSource(crm.app, name).collections[0].id).getState()).cursors,
    listHistory: (...flags) => listCommandRows(crm.app, "history", crm.collection, ...flags),
    listChanges: async (...flags) =>
      (await crm.listHistory(...flags)).map(
        (row) => `${row.entity_id} ${row.field_name} ${row.old_value}→${row.new_value}`,
      ),
    listMovements: async () =>
      (await listCommandRows(crm.app, "movements", crm.collection)).map((row) =>
        `${row.entity_id} ${row.kind} ${row.merged_into}`.trim(),
      ),
    getRoster: async () =>
      Object.fromEntries(
        (await listCommandRows(crm.app, "roster", crm.collection)).map((row) => [row.entity_id, row.fields]),
      ),
    /** Returns the ids requested by batch reads since the previous call. */
    takeRequestedIds: () =>
      simulator.requests
        .splice(0)
        .filter(isBatchRead)
        .flatMap(({ body }) => body.inputs.map(({ id }) => id)),
  };
  return crm;
}

/** Creates an API client for `simulator`, for tests that need no database. */
export function createTestApi(
  simulator,
  secrets = { token: simulator.behavior.token },
  saveSecrets = async () => {},
) {
  const config = { baseUrl: simulator.url, searchRate: 1000 };
  const account = new AccountFactory().createAccount(config, { secrets, saveSecrets });
  const { signal } = new AbortController();
  setMaxListeners(0, signal);
  return new HubspotApi(account, { signal });
}
