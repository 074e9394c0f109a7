import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readSettings } from "#lib/settings.ts";
import { startSourceRemoval } from "#lib/sources/sources.ts";
import { DAY_MS } from "#lib/time.ts";
import { openTestApp } from "#test/app.ts";
import { createTestCollection } from "#test/collection.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";
import { findStoredFilesContaining } from "#test/file-search.ts";
import { removeUser, setGrants } from "./accounts.ts";
import { getClientAddress, isSameOrigin, toLocalPath } from "./request.ts";
import { endSession, findSessionViewer, SESSION_TTL_MS } from "./sessions.ts";
import { changePassword, signIn } from "./sign-in.ts";
import { limitAttempts } from "./sign-in-limiter.ts";
import { acceptSignInLink, createFirstAdminLink, findSignInLink } from "./sign-in-links.ts";
import { getUser } from "./users.ts";
import { commandLine } from "./viewer.ts";

let clockOffsetMs = 0;
let app = await openTestApp({ now: () => Date.now() + clockOffsetMs });
const [password, address] = ["a-wombat-password", "192.0.2.1"];
const parseToken = (link) => link.trim().split("/").at(-1);

let count = 0;
async function createUser(...options) {
  const email = `user${++count}@example.com`;
  await runTestCommand(app, ["user", "add", email, "--role", "analyst", ...options, "--password-stdin"], {
    stdin: `${password}\n`,
  });
  return { email, token: await signIn(app, { email, password, address }) };
}

describe("links", () => {
  test("the first-admin link creates one admin when used twice concurrently", async () => {
    const token = parseToken(createFirstAdminLink(app));
    const use = (email, newPassword = password) =>
      acceptSignInLink(app, { token, email, password: newPassword, address });
    await expect(use("a@example.com", "short")).rejects.toThrow("from 8");
    const results = await Promise.allSettled([use("a@example.com"), use("b@example.com")]);
    expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
    expect(findSessionViewer(app, results[0].value)).toMatchObject({ name: "a@example.com", role: "admin" });
    expect(createFirstAdminLink(app)).toBeUndefined();
    expect(await listCommandRows(app, "audit", "--action", "user")).toMatchObject([{ actor: "setup link" }]);
  });

  test("an invitation is accepted once and expires after seven days", async () => {
    const invite = async (email) =>
      parseToken((await runTestCommand(app, ["user", "add", email, "--role", "analyst"])).stdout);
    const [used, expired] = [await invite("used@example.com"), await invite("late@example.com")];
    const use = () => acceptSignInLink(app, { token: used, email: "other@example.com", password, address });
    const results = await Promise.allSettled([use(), use()]);
    const sessions = results.flatMap(({ value }) => findSessionViewer(app, value) ?? []);
    expect(sessions).toEqual([
      { name: "used@example.com", role: "analyst", sources: "all", restricted: false, scopes: [] },
    ]);
    expect(findSessionViewer(app, expired)).toBeUndefined();
    expect(findSignInLink(app, expired)).toBeDefined();
    clockOffsetMs += 7 * DAY_MS;
    expect(findSignInLink(app, expired)).toBeUndefined();
  });
});

describe("a session", () => {
  test.each([
    ["signing out", ({ token }) => endSession(app, token)],
    ["a reset", ({ email }) => runTestCommand(app, ["user", "reset", email])],
    ["removal", ({ email }) => runTestCommand(app, ["user", "remove", email.toUpperCase()])],
    [
      "a new password",
      ({ token }) =>
        changePassword(app, findSessionViewer(app, token), { password, newPassword: "another one", address }),
    ],
    [
      "expiry",
      () => {
        clockOffsetMs += SESSION_TTL_MS;
      },
    ],
  ])("ends immediately on %s", async (_, end) => {
    const user = await createUser();
    expect(findSessionViewer(app, user.token).name).toBe(user.email);
    await end(user);
    expect(findSessionViewer(app, user.token)).toBeUndefined();
  });

  test("reflects the user's current grants, and loses a removed source", async () => {
    const [a, b] = [await createTestCollection(app), await createTestCollection(app)];
    const { email, token } = await createUser("--sources", a.name);
    await runTestCommand(app, ["user", "set", email, "--sources", `${a.name},${b.name}`, "--restricted"]);
    await startSourceRemoval(app, commandLine, a.name).finished;
    expect(findSessionViewer(app, token)).toMatchObject({ sources: [b.name], restricted: true });
  });
});

test("blocks an address after ten wrong passwords until the user is reset, also after a restart", async () => {
  const { email } = await createUser();
  const trySignIn = (attemptedPassword, from = "192.0.2.9") =>
    signIn(app, { email, password: attemptedPassword, address: from });
  const errorCodes = await Promise.all(
    Array.from({ length: 12 }, () => trySignIn("wrong").catch(({ code }) => code)),
  );
  expect(errorCodes.filter((code) => code === "unauthenticated")).toHaveLength(10);
  await expect(trySignIn(password)).rejects.toThrow("Too many attempts. Try again in 15 minutes.");
  // On a server, the restarted app takes over the writer lease.
  app = await openTestApp({ settings: app.settings, now: app.now });
  await expect(trySignIn(password)).rejects.toThrow("Too many attempts");
  expect(await listCommandRows(app, "audit", "--actor", email)).toContainEqual(
    expect.objectContaining({ action: "sign-in-failed", detail: "from 192.0.2.9: too many attempts" }),
  );
  await expect(trySignIn(password, address)).resolves.toBeDefined();
  await runTestCommand(app, ["user", "reset", email, "--password-stdin"], { stdin: "a new password" });
  await expect(trySignIn("a new password")).resolves.toBeDefined();
});

test("deletes expired sign-in attempts, also after a locked account refused a new address", async () => {
  const documents = new Map();
  const metadata = {
    list: () => [...documents.values()],
    async update(_kind, key, change) {
      const attempts = change(documents.get(key));
      if (attempts) documents.set(key, attempts);
      else documents.delete(key);
    },
  };
  const attempt = (index, isValid) =>
    limitAttempts({ ...app, metadata }, { account: "a", address: `${index}` }, async () => isValid);
  for (let index = 0; index < 50; index++) await attempt(index, false);
  expect((await attempt(50, true)).retryDelayMs).toBeGreaterThan(0);
  clockOffsetMs += 15 * 60_000;
  for (let index = 0; index < 50; index++) await attempt(51, true);
  expect(documents.size).toBe(0);
});

test("`--no-scope` before `--scope` leaves only the new scope", async () => {
  const { name } = await createTestCollection(app);
  const { email } = await createUser();
  await runTestCommand(app, ["user", "set", email, "--no-scope", "--scope", `${name}:Country=DE`]);
  expect(getUser(app, email).scopes).toEqual([{ collection: name, field: "Country", value: "DE" }]);
});

test("stores no plaintext password or token, and keeps the data directory and key file private", async () => {
  const { email, token } = await createUser();
  await expect(signIn(app, { email: password, password, address })).rejects.toThrow(
    "Wrong email or password.",
  );
  expect(getUser(app, email).passwordHash).toMatch(/^\$argon2id\$/);
  const { dataDirectory: dataDir } = app.settings;
  expect(findStoredFilesContaining(app, email)).not.toEqual([]);
  expect(findStoredFilesContaining(app, password, token.split(".")[1])).toEqual([]);
  expect(JSON.stringify(await listCommandRows(app, "user", "list"))).not.toContain("argon2");
  app.secretKey.get();
  expect([dataDir, join(dataDir, "secret.key")].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
});

test("keeps one admin when two remove or demote each other concurrently", async () => {
  for (const change of [removeUser, (...args) => setGrants(...args, { role: "analyst" })]) {
    const emails = [(await createUser("--role", "admin")).email, (await createUser("--role", "admin")).email];
    const results = await Promise.allSettled(
      emails.map((name, i) => change(app, { ...commandLine, name }, emails[1 - i])),
    );
    expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
    expect(getUser(app, emails[0]).role).toBe("admin");
  }
});

test("rejects an admin's removal or demotion of their own account", async () => {
  const admin = { ...commandLine, name: "a@example.com" };
  await expect(removeUser(app, admin, "A@example.com")).rejects.toThrow("your own account");
  await expect(setGrants(app, admin, admin.name, { role: "analyst" })).rejects.toThrow("your own account");
});

test("every admin function that takes a viewer rejects an analyst with `forbidden`", async () => {
  const analyst = { name: "x@example.com", role: "analyst", sources: "all", restricted: true };
  const modules = import.meta.glob([
    "../sources/*.ts",
    "../erasure/*.ts",
    "../jobs/schedules.ts",
    "../backup/*.ts",
    "./accounts.ts",
    "../queries/list-audit-entries.ts",
    "!**/*.test.ts",
    "!../sources/demo-reviews.ts",
  ]);
  const codes = {};
  for (const load of Object.values(modules)) {
    for (const [name, value] of Object.entries(await load())) {
      if (!/^(async )?function \w+\(services, viewer\b/.test(`${value}`)) continue;
      codes[name] = await (async () =>
        value(app, analyst, {}, name === "startApproval" ? "all" : 0, {}))().then(
        () => "allowed",
        ({ code }) => code,
      );
    }
  }
  expect(Object.keys(codes)).toEqual(
    expect.arrayContaining(["startSync", "startErasure", "addUser", "getAuditPage"]),
  );
  // Analysts may read the sync problems of their own sources.
  expect(Object.entries(codes).filter(([, code]) => code !== "forbidden")).toEqual([
    ["listSyncProblems", "allowed"],
  ]);
});

describe("a request", () => {
  test.each([
    ["/c/hr?q=1", "/c/hr?q=1"],
    ["https://other.example/", "/"],
    ["//other.example", "/"],
    ["/\\other.example", "/"],
    ["/.//other.example", "/"],
    ["javascript:alert(1)", "/"],
  ])("with next=%s redirects to %s", (next, path) => expect(toLocalPath(next)).toBe(path));

  test.each([
    [undefined, "http://hr.example", "hr.example", true],
    [undefined, "http://hr.example:81", "hr.example", false],
    [undefined, "null", "hr.example", false],
    [undefined, undefined, "hr.example", false],
    ["https://hr.example", "https://hr.example", "127.0.0.1:3000", true],
    ["https://hr.example", "http://hr.example", "hr.example", false],
  ])("with public URL %s, origin %s and host %s is same-origin: %s", (url, origin, host, expected) =>
    expect(isSameOrigin({ url }, { origin, host })).toBe(expected),
  );

  test("takes its client address from the trusted proxy hops only", () => {
    const request = { headers: { "x-forwarded-for": "claimed, heard" }, socket: { remoteAddress: "peer" } };
    expect([0, 1].map((proxies) => getClientAddress({ proxies }, request))).toEqual(["peer", "heard"]);
  });
});

test("rejects incomplete or non-HTTPS single sign-on settings", () => {
  const buildIssuerEnv = (url) => ({ FIELDTRAIL_OIDC_ISSUER: url });
  expect(() => readSettings(buildIssuerEnv("https://id.example"))).toThrow("needs all of");
  expect(() => readSettings(buildIssuerEnv("http://id.example"))).toThrow("must be an https:// address");
});

test("`--restricted all` grants the same as `--restricted`", async () => {
  for (const [index, value] of [[], ["all"]].entries()) {
    const email = `granted${index}@example.com`;
    await runTestCommand(app, ["user", "add", email, "--role", "analyst", "--restricted", ...value]);
    const { stdout } = await runTestCommand(app, ["user", "list", "--format", "jsonl"]);
    expect(stdout.split("\n").find((line) => line.includes(email))).toContain('"restricted":true');
  }
});
