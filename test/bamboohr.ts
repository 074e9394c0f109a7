import { expect, onTestFinished } from "vitest";
import { startBamboohrSimulator } from "#lib/connectors/bamboohr/simulator/server.ts";
import { listCollections } from "#lib/sources/registry.ts";
import { openTestApp } from "./app.ts";
import { listCommandRows, runTestCommand } from "./command.ts";

let appPromise;
let sourceCount = 0;
let currentTime = 0;

export async function startTestSimulator(account) {
  const simulator = await startBamboohrSimulator(account);
  onTestFinished(() => simulator.close());
  return simulator;
}

/** Creates a simulated account and CLI helpers for a source that reads it. The clock starts on 2024-06-01. */
export async function createBamboohrFixture(account) {
  appPromise ??= openTestApp({ now: () => currentTime });
  const app = await appPromise;
  const simulator = await startTestSimulator(account);
  const name = `hr${++sourceCount}`;
  const setTime = (time, today = time.slice(0, 10)) => {
    currentTime = Date.parse(time);
    account.today = today;
  };
  setTime("2024-06-01T12:00Z");
  const run = (args, env) => runTestCommand(app, args, { env });
  return {
    app,
    name,
    simulator,
    setTime,
    run,
    add: (options = [], key = simulator.key) =>
      run(
        ["source", "add", "bamboohr", name, "--subdomain", "acme", "--base-url", simulator.url, ...options],
        {
          BAMBOOHR_API_KEY: key,
        },
      ),
    /** Advances the clock by one minute, runs `sync`, and returns stderr. */
    async sync({ code = 0, args = [] } = {}) {
      currentTime += 60_000;
      const { code: actual, stderr } = await run(["sync", name, ...args]);
      expect(actual, stderr).toBe(code);
      return stderr;
    },
    listHistory: (...args) => listCommandRows(app, "history", name, ...args),
    /** Lists one field's changes as `date id old→new time`. */
    async listChanges(field) {
      const rows = await this.listHistory("--field", field);
      return rows
        .map(
          (row) =>
            `${row.changed_at.slice(0, 10)} ${row.entity_id} ${row.old_value}→${row.new_value} ${row.time}`,
        )
        .sort();
    },
    async getRoster() {
      return Object.fromEntries(
        (await listCommandRows(app, "roster", name)).map((row) => [row.entity_id, row.fields]),
      );
    },
    async listLeavers() {
      return (await listCommandRows(app, "movements", name)).flatMap((row) =>
        row.kind === "left" ? row.entity_id : [],
      );
    },
    /** Returns the collection's state, with its fields keyed by name. */
    async getState() {
      const collection = app.getCollection(listCollections(app).find((record) => record.name === name).id);
      const state = await collection.getState();
      return {
        ...state,
        collection,
        fields: Object.fromEntries(state.catalog.fields.map((f) => [f.name, f])),
      };
    },
  };
}

export async function connectBamboohrSource(account, reader = "datasets") {
  const source = await createBamboohrFixture(account);
  const { code, stderr } = await source.add(["--reader", reader]);
  expect(code, stderr).toBe(0);
  return source;
}

export const isEmployeeRequest = ({ method }) => method === "POST";
