import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readSettings } from "#lib/settings.ts";
import { createTempDirectory, createTestSettings, openTestApp } from "#test/app.ts";
import { createTestCollection } from "#test/collection.ts";
import { isEncrypted } from "./encryption.ts";
import { isBackupOverdue } from "./last-backup.ts";
import { createBackupTask } from "./schedule.ts";

test("writes one encrypted backup per scheduled time, keeps the newest, and clears the overdue warning", async () => {
  const directory = createTempDirectory();
  const existing = [
    "fieldtrail-2023-12-30T020000Z.backup",
    "fieldtrail-2023-12-31T020000Z.backup",
    "manual.backup",
  ];
  for (const name of existing) writeFileSync(join(directory, name), "");
  const { backup } = readSettings({
    FIELDTRAIL_BACKUP_DIRECTORY: directory,
    FIELDTRAIL_BACKUP_PASSPHRASE: "a passphrase",
    FIELDTRAIL_BACKUP_KEEP: "2",
  });
  let now = Date.parse("2024-01-01T03:00Z");
  const app = await openTestApp({ settings: { ...createTestSettings(), backup }, now: () => now });
  const task = createBackupTask(app);
  await task.run();
  expect(readdirSync(directory), "without a source").toEqual(existing);

  await createTestCollection(app);
  writeFileSync(join(directory, "fieldtrail-2024-01-01T020000Z.backup.partial"), "");
  expect(isBackupOverdue(app)).toBe(true);
  await task.run();
  now = Date.parse("2024-01-02T01:59Z");
  await task.run();
  expect(readdirSync(directory)).toEqual([
    existing[1],
    "fieldtrail-2024-01-01T030000Z.backup",
    "manual.backup",
  ]);
  expect(await isEncrypted(join(directory, "fieldtrail-2024-01-01T030000Z.backup"))).toBe(true);
  expect(isBackupOverdue(app)).toBe(false);
  now = Date.parse("2024-01-09T04:00Z");
  expect(isBackupOverdue(app)).toBe(true);
});

test("rejects a backup directory without a passphrase, and an invalid schedule", () => {
  expect(() => readSettings({ FIELDTRAIL_BACKUP_DIRECTORY: "/backups" })).toThrow(
    "FIELDTRAIL_BACKUP_PASSPHRASE",
  );
  expect(() => readSettings({ FIELDTRAIL_BACKUP_SCHEDULE: "61 * * * *" })).toThrow(
    "FIELDTRAIL_BACKUP_SCHEDULE must",
  );
});
