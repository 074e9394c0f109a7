/** Requests every route and server action of the build anonymously, as an analyst and as an admin. */
import { expect, startDashboard, test } from "./support/fixtures.ts";
import { getRouteSamples, importMarkerSource, MARKERS } from "./support/markers.ts";
import { createClient, fillRoutePattern, listActions, listRoutes } from "./support/surface.ts";

const PUBLIC_ROUTES = ["/login", "/login/sso", "/login/sso/callback", "/join/[token]"];
const PUBLIC_ACTIONS = ["signInAction", "joinAction", "signOutAction"];
const ANALYST_ACTIONS = [
  "savePassword",
  "createToken",
  "revokeToken",
  "createView",
  "editView",
  "deleteView",
  "createSubscription",
  "deleteSubscription",
  "setDismissed",
  "startReviewAction",
  "decideRowsAction",
  "signOffReviewAction",
  "discardReviewAction",
];
const FORBIDDEN_MESSAGE = "Only an admin can do that.";
const SOURCE = "markedsource";
const DATA = /marked(tracked|restricted)|Kim Abel|admin@example/i;

const buildPath = (pattern) => fillRoutePattern(pattern, getRouteSamples(SOURCE));
const buildUrl = (pattern) => `${buildPath(pattern)}?collection=${SOURCE}&q=kim`;

let dashboard;
const clients = {};
test.beforeAll(async () => {
  dashboard = await startDashboard();
  const users = {
    admin: dashboard.getUser(),
    analyst: dashboard.getUser("analyst"),
    outsider: dashboard.getUser("outsider", ["--role", "analyst", "--sources", ""]),
    anonymous: undefined,
  };
  await importMarkerSource(dashboard, SOURCE);
  for (const [name, user] of Object.entries(users)) clients[name] = createClient(dashboard, await user);
});
test.afterAll(() => dashboard.stop());

/**
 * The headers of a client navigation between admin pages, which skips the layouts and any authorization check
 * in them.
 */
const WITHIN_ADMIN = {
  rsc: "1",
  "next-router-state-tree": encodeURIComponent(
    JSON.stringify(
      ["", "(app)", "admin", "elsewhere"].reduceRight(
        (children, name) => [name, { children }],
        ["__PAGE__", {}],
      ),
    ),
  ),
};

test("anonymous requests are redirected to sign-in or rejected", async () => {
  for (const { pattern } of listRoutes()) {
    for (const method of ["GET", "POST", "PUT", "DELETE"]) {
      const { status, headers, text } = await clients.anonymous(buildUrl(pattern), { method });
      expect(text, `${method} ${pattern}`).not.toMatch(DATA);
      if (PUBLIC_ROUTES.includes(pattern)) continue;
      const signIn = /^\/login\?/.test(headers.get("location"));
      expect([status, signIn], `${method} ${pattern}`).toEqual(method === "GET" ? [307, true] : [401, false]);
    }
  }
  for (const path of ["/healthz", "/metrics"])
    expect((await clients.anonymous(path)).text, path).not.toContain(SOURCE);
});

test("an analyst can open the pages of their sources, but no admin page", async () => {
  for (const { pattern, page } of listRoutes().filter((route) => !PUBLIC_ROUTES.includes(route.pattern))) {
    const url = buildUrl(pattern);
    expect((await clients.outsider(url)).text, pattern).not.toMatch(DATA);
    const { status, text } = await clients.analyst(url);
    if (!pattern.startsWith("/admin")) {
      expect(status, pattern).toBeLessThan(400);
    } else if (page) {
      expect(status, pattern).toBe(404);
      expect(text, pattern).not.toMatch(DATA);
      let alone = await clients.analyst(url, { headers: WITHIN_ADMIN });
      if (alone.status === 307)
        alone = await clients.analyst(alone.headers.get("location"), { headers: WITHIN_ADMIN });
      expect(alone.text, pattern).toContain("NEXT_HTTP_ERROR_FALLBACK;404");
    } else {
      for (const method of ["GET", "POST", "PUT", "DELETE"])
        expect([403, 404, 405], `${method} ${pattern}`).toContain(
          (await clients.analyst(url, { method })).status,
        );
    }
  }
  expect((await clients.analyst("/export/audit")).status).toBe(403);
  expect((await clients.admin("/export/audit")).headers.get("cache-control")).toBe("no-store, no-transform");
  expect((await clients.analyst("/metrics")).text).not.toContain(SOURCE);
});

test("every page responds to an admin with the security headers, and rejects cross-origin POST requests", async () => {
  let seen = "";
  for (const { pattern, page } of listRoutes()) {
    const { status, headers, text } = await clients.admin(buildUrl(pattern));
    seen += text;
    expect(status, pattern).toBeLessThan(page ? 400 : 500);
    expect(text, pattern).not.toMatch(/\\"digest\\":\\"(\d|NEXT_HTTP_ERROR)/);
    expect(Object.fromEntries(headers), pattern).toMatchObject({
      "cache-control": expect.stringContaining("no-store"),
      "content-security-policy": expect.stringContaining("frame-ancestors 'none'"),
      "referrer-policy": "same-origin",
      "x-content-type-options": "nosniff",
      "x-frame-options": "DENY",
    });
    const [, nonce] = /script-src 'self' 'nonce-([^']+)';/.exec(headers.get("content-security-policy"));
    const inline = text.match(/<script(?![^>]* src=)[^>]*>/g) ?? [];
    expect(
      inline.filter((tag) => !tag.includes(nonce)),
      pattern,
    ).toEqual([]);
    const foreign = await clients.admin(buildUrl(pattern), {
      method: "POST",
      headers: { origin: "https://other.example" },
    });
    expect(foreign.status, pattern).toBe(403);
  }
  expect(seen).toContain(MARKERS.restricted);
});

test("every server action rejects anonymous callers, and admin actions reject analysts", async () => {
  const found = listActions().filter(({ name }) => !PUBLIC_ACTIONS.includes(name));
  expect(found.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["syncSource", "eraseEntity", ...ANALYST_ACTIONS]),
  );
  const callAction = (client, { id, pattern }) => {
    // React's encoding of one argument: an empty form.
    const body = new FormData();
    body.set("0", '["$K1"]');
    return client(buildPath(pattern), { method: "POST", headers: { "next-action": id }, body });
  };

  for (const action of found) {
    expect((await callAction(clients.anonymous, action)).status, action.name).toBe(401);
    // A form submitted without JavaScript can name any action, and the sign-in page is public. 409 means that
    // the page has no such action.
    const body = new FormData();
    body.set(`$ACTION_ID_${action.id}`, "");
    const formResponse = await clients.anonymous("/login", { method: "POST", body });
    expect(["409 null", "303 /login"], action.name).toContain(
      `${formResponse.status} ${formResponse.headers.get("location")}`,
    );
    const { text } = await callAction(clients.analyst, action);
    expect(text.includes(FORBIDDEN_MESSAGE), action.name).toBe(!ANALYST_ACTIONS.includes(action.name));
  }
  for (const action of found) {
    const { status, headers, text } = await callAction(clients.admin, action);
    expect(status, action.name).toBeLessThan(400);
    expect(`${headers.get("x-action-redirect")}`, action.name).not.toContain("/login");
    expect(text, action.name).not.toContain(FORBIDDEN_MESSAGE);
  }
});
