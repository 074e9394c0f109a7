import { expect, test } from "vitest";
import { describeRestatement } from "./describe.ts";

const dates = { on: "2024-03-31", reported: "2024-04-02" };
const buildEntity = (kind, isWithdrawn = false) => ({
  kind,
  isWithdrawn,
  time: { at: Date.parse("2024-03-15") },
});
const [hire, termination] = [buildEntity("joined"), buildEntity("left")];

test.each([
  [412, [], ", and has not changed since."],
  [413, [hire], " and is 413 now, because of this 1 back-dated hire."],
  [
    409,
    [termination, termination, termination],
    " and is 409 now, because of these 3 back-dated terminations.",
  ],
  [
    411,
    [buildEntity("left", true), termination, termination],
    " and is 411 now, because of 2 back-dated terminations and 1 withdrawn termination.",
  ],
  [
    412,
    [hire, termination],
    " and is the same now, because 1 back-dated hire and 1 back-dated termination cancel out.",
  ],
])("explains a count of 412 that is now %i", (current, entities, expected) => {
  expect(describeRestatement({ reported: 412, current, entities }, dates, true)).toBe(
    `31 Mar 2024 was 412 when reported on 2 Apr 2024${expected}`,
  );
});
