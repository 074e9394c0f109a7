import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { WriteBarrier } from "./write-barrier.ts";

test("a pause waits for running work, blocks later work, and is released when it fails", async () => {
  const barrier = new WriteBarrier();
  const events = [];
  const createStep = (name) => async () => {
    events.push(`${name} begins`);
    await turn();
    events.push(`${name} ends`);
  };
  await Promise.allSettled([
    barrier.run(createStep("earlier")),
    barrier.pause(() => createStep("pause")().then(() => Promise.reject(new Error("failed")))),
    barrier.run(createStep("later")),
  ]);
  expect(events).toEqual(["earlier", "pause", "later"].flatMap((name) => [`${name} begins`, `${name} ends`]));
});
