import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { signIn } from "#lib/auth/sign-in.ts";
import { listMigrations } from "#lib/clickhouse/migrate.ts";
import packageJson from "../../package.json" with { type: "json" };
import { createTempDirectory, openTestApp } from "../app.ts";
import { listCommandRows, runCheckedCommand } from "../command.ts";
import { ADMIN, FIXTURES, readContents } from "./contents.ts";

const releases = readdirSync(FIXTURES).flatMap((name) => /^(.+)\.backup$/.exec(name)?.[1] ?? []);

test.each(releases)("restores the fixture of release %s completely, and imports into it", async (release) => {
  const app = await openTestApp();
  const runSuccessfully = (...args) => runCheckedCommand(app, args);
  const expected = JSON.parse(readFileSync(join(FIXTURES, `${release}.json`), "utf8"));
  await runSuccessfully("restore", join(FIXTURES, `${release}.backup`));
  // A later release may add keys to a row.
  expect(await readContents(app)).toMatchObject(expected);

  await runSuccessfully("verify");
  await runSuccessfully("rebuild");
  expect(await listCommandRows(app, "history", "staff")).toMatchObject(expected.history);
  await signIn(app, { ...ADMIN, address: "127.0.0.1" });
  const file = join(createTempDirectory(), "staff-2024-07-01.csv");
  writeFileSync(file, "id,title\n1,Owner\n2,Chef\nerased,Back\n");
  await runSuccessfully("import", file, "--source", "staff");
  expect(await listCommandRows(app, "roster", "staff")).toMatchObject([
    { fields: { title: "Owner" } },
    { entity_id: "2" },
  ]);
});

test("this release has a fixture of its format, with rows in every table (`npm run fixture` writes it)", () => {
  const text = gunzipSync(readFileSync(join(FIXTURES, `${packageJson.version}.backup`))).toString();
  expect(JSON.parse(text.slice(0, text.indexOf("\n"))).format).toEqual(listMigrations());
  expect(text.match(/^\{"table":"\w+"(?=.*\n\{)/gm)).toBeNull();
});
