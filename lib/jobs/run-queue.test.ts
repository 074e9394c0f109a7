import { once } from "node:events";
import { beforeAll, expect, test, vi } from "vitest";
import { FieldtrailError } from "#lib/errors.ts";
import { createLog } from "#lib/log.ts";
import { openTestApp } from "#test/app.ts";
import { RunQueue } from "./run-queue.ts";

let app;
beforeAll(async () => {
  app = await openTestApp({ log: createLog("silent") });
});

const buildRequest = (source, extra) => ({ kind: "sync", source, actor: "test", ...extra });
const waitUntilAborted = async ({ signal }) => {
  await once(signal, "abort");
  signal.throwIfAborted();
};
const waitUntilRunning = (handle) => vi.waitUntil(() => handle.run.status === "running", { timeout: 30_000 });

test("returns the active run for a repeated key, and a new run after it ends", async () => {
  const work = vi.fn(async () => {});
  const [first, second] = [1, 2].map(() => app.runs.start(buildRequest("twice", { key: "k" }), work));
  expect(second.run.id).toBe(first.run.id);
  await first.finished;
  await app.runs.start(buildRequest("twice", { key: "k" }), work).finished;
  expect(work).toHaveBeenCalledTimes(2);
  expect((await app.runs.list({ source: "twice" })).map(({ status }) => status)).toEqual(["done", "done"]);
});

test("serializes one source's runs, runs other sources concurrently, and cancels queued and running runs", async () => {
  const active = app.runs.start(buildRequest("busy"), waitUntilAborted);
  const queuedWork = vi.fn();
  const queued = app.runs.start(buildRequest("busy"), queuedWork);
  await waitUntilRunning(active);
  expect((await app.runs.start(buildRequest("idle"), async () => {}).finished).status).toBe("done");
  expect(queued.run.status).toBe("queued");

  for (const { run, finished } of [queued, active]) {
    app.runs.cancel(run.id);
    expect((await finished).status).toBe("cancelled");
  }
  expect(queuedWork).not.toHaveBeenCalled();
});

test("lists a run as interrupted after its process exits", async () => {
  const handle = app.runs.start(buildRequest("cut off"), waitUntilAborted);
  await waitUntilRunning(handle);
  const afterRestart = new RunQueue(app.db.interactive, Date.now, app.log);
  expect(await afterRestart.list({ source: "cut off" })).toMatchObject([{ status: "interrupted" }]);
  app.runs.cancel(handle.run.id);
});

test("stores an expected error's message, but not an unexpected error's message", async () => {
  const run = await app.runs.start(buildRequest("failing"), async (active) => {
    await active.attempt(() => Promise.reject(new FieldtrailError("source", "The key was refused.")));
    throw new TypeError("salary 91000");
  }).finished;
  expect(run.status).toBe("failed");
  expect(run.failures.map(({ code }) => code)).toEqual(["source", "bug"]);
  expect(JSON.stringify(await app.runs.list({ source: "failing" }))).toMatch(
    /^(?!.*salary).*The key was refused/,
  );
});

test("lists a quiet run only if it fails or changes data", async () => {
  await app.runs.start(buildRequest("quiet", { quiet: true }), async () => {}).finished;
  expect(await app.runs.list({ source: "quiet" })).toEqual([]);
  await app.runs.start(buildRequest("quiet", { quiet: true }), () =>
    Promise.reject(new FieldtrailError("source", "No.")),
  ).finished;
  expect(await app.runs.list({ source: "quiet" })).toMatchObject([{ status: "failed" }]);
});
