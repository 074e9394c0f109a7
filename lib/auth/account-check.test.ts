import { afterAll, expect, test } from "vitest";
import { COLLECTION_EXPORTS } from "#app/export/exports.ts";
import { createLog } from "#lib/log.ts";
import { processAlerts } from "#lib/notifications/alert-task.ts";
import { listSubscriptions, subscribeToView } from "#lib/notifications/manage-subscriptions.ts";
import { readSettings } from "#lib/settings.ts";
import { decryptSecrets } from "#lib/sources/secrets.ts";
import { DAY_MS } from "#lib/time.ts";
import { saveView } from "#lib/views/manage-views.ts";
import { createTestSettings, openTestApp } from "#test/app.ts";
import { buildSnapshotBatch, createTestCollection } from "#test/collection.ts";
import { findStoredFilesContaining } from "#test/file-search.ts";
import { startSmtpReceiver } from "#test/message-receivers.ts";
import { startProvider } from "#test/oidc-provider.ts";
import { createAccountCheckTask } from "./account-check.ts";
import { authenticateApiToken, createApiToken } from "./api-tokens.ts";
import { findSessionViewer } from "./sessions.ts";
import { beginSingleSignOn, finishSingleSignOn } from "./single-sign-on.ts";
import { getUser } from "./users.ts";
import { commandLine } from "./viewer.ts";

const [provider, receiver] = await Promise.all([startProvider(), startSmtpReceiver()]);
afterAll(() => Promise.all([provider.stop(), receiver.stop()]));
const { url, oidc, smtp } = readSettings({
  ...provider.env,
  ...receiver.env,
  FIELDTRAIL_URL: "http://127.0.0.1",
  FIELDTRAIL_OIDC_GROUPS: '{"hr":{"role":"analyst"},"pay":{"role":"analyst","restricted":true}}',
});
provider.register(url);
let clockOffsetMs = 0;
const app = await openTestApp({
  settings: { ...createTestSettings(), url, oidc, smtp },
  now: () => Date.now() + clockOffsetMs,
  log: createLog("silent"),
});
const services = { ...app, exporters: COLLECTION_EXPORTS };
const checkAccounts = createAccountCheckTask(app).run;
const { name, ingest } = await createTestCollection(app);
let snapshotCount = 0;
const importChange = () =>
  ingest(
    buildSnapshotBatch(
      Date.UTC(2024, 0, ++snapshotCount),
      [{ id: "e1", title: `${snapshotCount}` }],
      ["title"],
    ),
  );
await importChange();

/** Follows the provider's redirects as a browser would, and returns the session token. */
async function signInAs(account, started) {
  provider.account = account;
  const { url: authorizationUrl, flow } =
    started ?? (await beginSingleSignOn(app, { next: "/", invitation: "" }));
  const cookies = [];
  let location = new URL(authorizationUrl);
  while (location.origin !== url) {
    const { headers } = await fetch(location, {
      redirect: "manual",
      headers: { cookie: cookies.join("; ") },
    });
    cookies.unshift(...headers.getSetCookie().map((cookie) => cookie.split(";")[0]));
    location = new URL(headers.get("location"), location);
  }
  return (await finishSingleSignOn(app, { search: location.search, flow, address: "" })).token;
}

test("a user who is removed only at the provider loses their session, API token and alerts", async () => {
  const account = { sub: "1", email: "ana@example.com", preferred_username: null, groups: ["hr", "pay"] };
  const session = await signInAs(account);
  const viewer = findSessionViewer(app, session);
  const apiToken = await createApiToken(app, viewer, viewer.name, { name: "BI" });
  const view = {
    name: "All",
    isShared: false,
    collection: name,
    page: "/changes",
    query: "",
    exportName: "changes",
  };
  const { id: viewId } = await saveView(app, viewer, view);
  await subscribeToView(services, viewer, {
    viewId,
    destination: "email",
    frequency: "immediate",
    includesRows: true,
  });
  const countAlerts = async () => {
    await importChange();
    await processAlerts(services);
    return receiver.emails.splice(0).length;
  };
  const { refreshToken } = await decryptSecrets(app, getUser(app, viewer.name).identity.secrets);
  expect(findStoredFilesContaining(app, refreshToken)).toEqual([]);

  provider.account = { ...account, groups: ["hr"] };
  await checkAccounts();
  expect(authenticateApiToken(app, apiToken).viewer.restricted).toBe(false);
  expect(await countAlerts()).toBe(1);

  provider.account = undefined;
  await checkAccounts();
  expect([findSessionViewer(app, session), authenticateApiToken(app, apiToken)]).toEqual([
    undefined,
    undefined,
  ]);
  expect(await countAlerts()).toBe(0);
  expect(listSubscriptions(app, viewer)[0].pauseReason).toContain("Sign in again");

  await signInAs(account);
  await processAlerts(services);
  // The change that was imported during the pause.
  expect(receiver.emails.splice(0)).toHaveLength(1);
  expect(await countAlerts()).toBe(1);

  clockOffsetMs += 8 * DAY_MS;
  for (const _ of [1, 2]) await checkAccounts();
  expect(authenticateApiToken(app, apiToken)).toBeDefined();
});

test("a client that may not have a refresh token signs in, and its API token works for seven days after that", async () => {
  const refused = await beginSingleSignOn(app, { next: "/", invitation: "" });
  const retried = await finishSingleSignOn(app, {
    search: "?error=invalid_scope",
    flow: refused.flow,
    address: "",
  });
  expect([refused.url, retried.url].map((each) => each.includes("offline_access"))).toEqual([true, false]);
  provider.issuesRefreshTokens = false;
  await signInAs({ sub: "2", email: "bo@example.com", groups: ["hr"] }, retried);
  const apiToken = await createApiToken(app, commandLine, "bo@example.com", { name: "BI" });
  for (const [dayCount, isValid] of [
    [6, true],
    [1, false],
  ]) {
    clockOffsetMs += dayCount * DAY_MS;
    await checkAccounts();
    expect(Boolean(authenticateApiToken(app, apiToken))).toBe(isValid);
  }
});

test("an unreachable provider signs nobody out", async () => {
  provider.issuesRefreshTokens = true;
  const session = await signInAs({ sub: "3", email: "cy@example.com", groups: ["hr"] });
  provider.stop();
  await checkAccounts();
  expect(findSessionViewer(app, session)).toBeDefined();
});
