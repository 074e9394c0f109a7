import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { listSyncProblems } from "#lib/sources/freshness.ts";
import { connectBamboohrSource } from "#test/bamboohr.ts";
import { createAccount, createEmployees } from "#test/bamboohr-account.ts";
import { createScheduledSyncTask, getSchedule, setSchedule } from "./schedules.ts";

const analyst = { name: "a@example.com", role: "analyst", sources: "all", restricted: false };

async function createScheduledSource() {
  const hr = await connectBamboohrSource(createAccount(createEmployees(1)));
  const task = createScheduledSyncTask(hr.app);
  return {
    ...hr,
    /** Sets the clock to `time` and returns the number of syncs that the scheduler starts. */
    async tick(time) {
      hr.setTime(time);
      return (await Promise.all([task.run(), task.run()])).flat().length;
    },
    problems: (viewer = commandLine) => listSyncProblems(hr.app, viewer),
    remove: () => hr.run(["source", "remove", hr.name, "--yes"]),
  };
}

test("syncs BambooHR daily, with one run after any number of missed times", async () => {
  const hr = await createScheduledSource();
  expect(await hr.tick("2024-06-02T05:59Z")).toBe(0);
  expect(await hr.tick("2024-06-02T06:00Z")).toBe(1);
  expect(await hr.tick("2024-06-02T06:01Z")).toBe(0);
  expect(await hr.tick("2024-06-20T12:00Z")).toBe(1);
  expect(await hr.tick("2024-06-20T12:01Z")).toBe(0);
  await setSchedule(hr.app, commandLine, hr.name, undefined);
  expect(await hr.tick("2024-07-20T12:00Z")).toBe(0);
  await hr.remove();
});

test("applies the schedule's time zone, and rejects an invalid schedule", async () => {
  const hr = await createScheduledSource();
  const set = (cron, timeZone, viewer = commandLine) =>
    setSchedule(hr.app, viewer, hr.name, { cron, timeZone });
  const getNextDueTime = () => new Date(getSchedule(hr.app, commandLine, hr.name).dueAt).toISOString();
  await set(" 30  9 1 * * ", "america/new_york");
  expect(getNextDueTime()).toBe("2024-06-01T13:30:00.000Z");
  await set("30 9 1 12 *", "America/New_York");
  expect(getNextDueTime()).toBe("2024-12-01T14:30:00.000Z");
  for (const cron of ["daily", "61 * * * *", "* * * * * *", "0 0 31 2 *", "2030-01-01T00:00:00"])
    await expect(set(cron, "UTC"), cron).rejects.toThrow("Give a minute");
  await expect(set("0 6 * * *", "Mars/Olympus")).rejects.toThrow("not a time zone");
  await expect(set("0 6 * * *", "UTC", analyst)).rejects.toThrow("Only an admin");
  await hr.remove();
});

test("reports a failed, held or overdue sync until one succeeds, with the cause for admins only", async () => {
  const hr = await createScheduledSource();
  await hr.sync();
  expect(await hr.problems()).toEqual([]);

  hr.setTime("2024-06-02T07:01Z");
  expect(await hr.problems()).toMatchObject([{ source: hr.name, kind: "overdue" }]);

  hr.simulator.intercept = () => ({ status: 401 });
  expect(await hr.tick("2024-06-02T07:02Z")).toBe(1);
  expect(await hr.tick("2024-06-02T07:03Z")).toBe(0);
  expect(await hr.problems()).toMatchObject([{ kind: "failed", failure: expect.stringContaining("401") }]);
  expect(await hr.problems(analyst)).toEqual([
    { source: hr.name, kind: "failed", syncedAt: expect.any(Number) },
  ]);
  expect(await hr.problems({ ...analyst, sources: [] })).toEqual([]);

  hr.simulator.intercept = undefined;
  const everyone = hr.simulator.account.employees.splice(0);
  await hr.sync({ code: 3 });
  expect(await hr.problems()).toMatchObject([{ kind: "held" }]);
  hr.simulator.account.employees = everyone;
  await hr.sync();
  expect(await hr.problems()).toEqual([]);
});
