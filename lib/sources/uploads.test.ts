import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { createTestSettings, openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { receiveUpload, startUploadImport } from "./uploads.ts";

const uploadFile = (app, bytes, size = 4) => receiveUpload(app, commandLine, { name: "a.csv", size, bytes });

test("deletes oversized and interrupted uploads immediately, and pending uploads at the next start", async () => {
  const settings = createTestSettings();
  const app = await openTestApp({ settings });
  async function* createInterruptedStream() {
    yield Buffer.from("id\n");
    throw new Error("connection lost");
  }
  await expect(uploadFile(app, createInterruptedStream(), 2 ** 31 + 1)).rejects.toThrow(
    "a.csv is larger than 2 GB",
  );
  await expect(uploadFile(app, createInterruptedStream())).rejects.toThrow("connection lost");
  expect(readdirSync(app.spoolDirectory)).toEqual([]);

  await uploadFile(app, [Buffer.from("id\n1")]);
  expect(readdirSync(app.spoolDirectory)).toHaveLength(1);
  await app.close();
  expect(readdirSync((await openTestApp({ settings })).spoolDirectory)).toEqual([]);
});

test("reads the times of a new source in the requested time zone", async () => {
  const app = await openTestApp();
  const token = await uploadFile(app, [Buffer.from("id,at,Title\n1,2024-03-01 09:00,Clerk\n")]);
  const request = { source: "hr", files: [{ token }], options: { id: ["id"], atColumn: "at" } };
  await startUploadImport(app, commandLine, { ...request, timeZone: "Asia/Dubai" }).finished;
  expect(await listCommandRows(app, "history", "hr")).toMatchObject([
    { changed_at: "2024-03-01T05:00:00.000Z" },
  ]);
});
