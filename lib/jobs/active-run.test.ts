import { expect, test } from "vitest";
import { ActiveRun } from "./active-run.ts";

test("reports half of the third of four files as 2.5 of 4", () => {
  const activeRun = new ActiveRun({}, undefined);
  activeRun.currentFile = { index: 2, count: 4 };
  activeRun.reportProgress({ label: "march.csv", done: 50, total: 100 });
  expect(activeRun.run.progress).toEqual({ label: "File 3 of 4: march.csv", done: 2.5, total: 4 });
});
