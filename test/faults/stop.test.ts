import { expect, test } from "vitest";
import { createTempDirectory } from "../app.ts";
import { startTestSimulator } from "../bamboohr.ts";
import { createAccount, createEmployees } from "../bamboohr-account.ts";
import { runFieldtrail, startServer } from "../process.ts";

test("SIGTERM interrupts a running sync, and the forwarded command reports it", async () => {
  const dataDirectory = createTempDirectory();
  const simulator = await startTestSimulator(createAccount(createEmployees(3)));
  const dashboard = await startServer(dataDirectory);
  const add = ["source", "add", "bamboohr", "hr", "--subdomain", "acme", "--base-url", simulator.url];
  await runFieldtrail(dataDirectory, add, { env: { BAMBOOHR_API_KEY: simulator.key } });
  const stopped = new Promise((resolve) => {
    simulator.intercept = () => {
      simulator.intercept = undefined;
      resolve(dashboard.stop("SIGTERM"));
      const neverEnding = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
      return { status: 200, body: neverEnding };
    };
  });

  const sync = await runFieldtrail(dataDirectory, ["sync"]);
  expect(await stopped).toBe(0);
  expect(sync).toMatchObject({ code: 1, stderr: expect.stringContaining("sync interrupted") });
  const logged = dashboard
    .log()
    .match(/^\{.*/gm)
    .map((line) => JSON.parse(line));
  expect(logged).toContainEqual(
    expect.objectContaining({ level: "info", kind: "sync", status: "interrupted" }),
  );
});
