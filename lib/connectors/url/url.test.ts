import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { getSource } from "#lib/sources/registry.ts";
import { listCommandRows } from "#test/command.ts";
import { findFilesContaining } from "#test/file-search.ts";
import { createSourceFixture } from "#test/source-fixture.ts";

const BASIC_ENV = { URL_USERNAME: "isu_reports@tenant", URL_PASSWORD: "pä:ss-SECRET" };

const buildCsv = (rowCount, title = "Analyst") =>
  `Employee ID,Job Title,SSN\n${Array.from({ length: rowCount }, (_, i) => `E${i},${title},078-05-${1100 + i}\n`).join("")}`;
const respondWith =
  (body, headers = {}, status = 200) =>
  (response) =>
    response.writeHead(status, headers).end(body);

/** Starts a server that calls `server.respond`, which a test can replace. */
async function startReportServer(respond) {
  const reportServer = { respond, requests: [] };
  const server = createServer((request, response) => {
    reportServer.requests.push(request);
    reportServer.respond(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  reportServer.url = `http://127.0.0.1:${server.address().port}/report?key=URL-TOKEN`;
  return reportServer;
}

async function createSource(env, respond = respondWith(buildCsv(30))) {
  const server = await startReportServer(respond);
  return {
    server,
    source: await createSourceFixture("url", ["--url", server.url, "--id", "Employee ID"], env),
  };
}

test.each([
  ["basic", BASIC_ENV, `Basic ${Buffer.from("isu_reports@tenant:pä:ss-SECRET").toString("base64")}`],
  ["bearer", { URL_BEARER_TOKEN: "Bearer token-SECRET" }, "Bearer token-SECRET"],
  ["no", {}, undefined],
])(
  "with %s authentication, each sync records a snapshot without blocked columns",
  async (_name, env, authorization) => {
    const { server, source } = await createSource(env, respondWith(buildCsv(1)));
    await source.connect();
    await source.sync();
    server.respond = respondWith(buildCsv(1, "Lead"), { "content-type": "text/html" });
    await source.sync();
    expect(await source.listChanges()).toEqual(["E0 Job Title Analyst→Lead"]);
    expect(new Set(server.requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set([authorization]),
    );
    expect(getSource(source.app, source.name).schedule.cron).toBe("0 6 * * *");
    expect(
      findFilesContaining(source.app.settings.dataDirectory, "SECRET", "URL-TOKEN", "078-05-1100"),
    ).toEqual([]);
  },
);

test("a report of dated rows corrects a loaded value and clears a loaded end date", async () => {
  const respondWithRow = (cells) => respondWith(`id,valid_from,Title,valid_to\n1,2024-01-01,${cells}\n`);
  const server = await startReportServer(respondWithRow("Analyst,2024-04-30"));
  const source = await createSourceFixture(
    "url",
    ["--url", server.url, "--id", "id", "--at-column", "valid_from"],
    {},
  );
  await source.connect();
  await source.sync();
  for (const title of ["Analyst", "Lead"]) {
    server.respond = respondWithRow(`${title},`);
    await source.sync();
    expect(await listCommandRows(source.app, "roster", source.name)).toEqual([
      { entity_id: "1", fields: { Title: title } },
    ]);
  }
});

test("a truncated or mostly contradicting report of dated rows fails the sync unless it is accepted", async () => {
  const buildRows = (title, end) =>
    `id,valid_from,Title,valid_to\n${Array.from({ length: 40 }, (_, i) => `${i},2024-01-01,${title},${i < 10 ? end : ""}\n`).join("")}`;
  const complete = buildRows("Analyst", "2024-04-30");
  const server = await startReportServer(respondWith(complete));
  const source = await createSourceFixture("url", [
    "--url",
    server.url,
    "--id",
    "id",
    "--at-column",
    "valid_from",
  ]);
  await source.connect();
  await source.sync();
  const roster = await source.getRoster();
  for (const [body, message] of [
    [complete.slice(0, -5), "truncated in the middle of line 41"],
    [buildRows("", "2024-04-30"), "over a third"],
    [buildRows("Analyst", ""), "over a third"],
  ]) {
    server.respond = respondWith(body);
    expect(await source.sync(1)).toContain(message);
  }
  expect(await source.getRoster()).toEqual(roster);
  await source.sync(0, "--accept");
  expect(Object.keys(await source.getRoster())).toHaveLength(40);
});

test("an invalid response fails or is held, names its cause without the URL, and changes nothing", async () => {
  const { server, source } = await createSource(BASIC_ENV);
  await source.connect();
  await source.sync();
  const roster = await source.getRoster();
  const otherServer = await startReportServer(respondWith(buildCsv(1)));
  const signInPage = "\n<!DOCTYPE html><table><tr><th>Employee ID<tr><td><input></table>";
  const dropConnection = (response) => response.writeHead(200).write(buildCsv(25), () => response.destroy());
  for (const [respond, exitCode, message] of [
    [respondWith(signInPage, { "content-type": "text/html" }), 1, /sign-in page/],
    [respondWith(signInPage, { "content-type": "text/csv" }), 1, /sign-in page/],
    [respondWith('{"error":"invalid session"}'), 1, /Employee ID/],
    [respondWith(""), 1, /empty|no header/],
    [respondWith("", {}, 401), 1, /rejected the credentials \(401\)/],
    [respondWith("", { location: otherServer.url }, 302), 1, /credentials never follow/],
    [respondWith("x", { "content-length": 3 * 2 ** 30 }), 1, /larger than/],
    [dropConnection, 1, /Could not reach/],
    [respondWith(buildCsv(0)), 3, /lists nobody/],
    [respondWith(buildCsv(5)), 3, /25 of the 30/],
  ]) {
    server.respond = respond;
    const stderr = await source.sync(exitCode);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/URL-TOKEN|SECRET/);
  }
  expect(await source.getRoster()).toEqual(roster);
  expect(otherServer.requests).toEqual([]);
});

test("without credentials, a redirect is followed within its origin, but not to another plain HTTP origin", async () => {
  const respondAfterRedirect = (response, { url }) =>
    (url === "/export" ? respondWith(buildCsv(2)) : respondWith("", { location: "/export" }, 307))(response);
  const { server, source } = await createSource({}, respondAfterRedirect);
  await source.connect();
  expect(await source.sync()).toContain("2 joined");
  const otherServer = await startReportServer(respondWith(buildCsv(1)));
  for (const location of [otherServer.url, "/loop"]) {
    server.respond = respondWith("", { location }, 302);
    expect(await source.sync(1)).toContain("redirect (302)");
  }
  expect(otherServer.requests).toEqual([]);
});

test("invalid settings add no source, and `source set` saves only settings that pass the test", async () => {
  const { server, source } = await createSource({});
  for (const [options, env, message] of [
    [["--id", "Badge"], {}, /Badge/],
    [["--url", server.url.replace("//", "//user:password@")], {}, /without credentials/],
    [[], { URL_USERNAME: "only-a-name" }, /URL_USERNAME and URL_PASSWORD/],
  ])
    expect(await source.tryAdd(options, env)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });

  await source.connect();
  const setUrl = (url) => source.runCommand(["source", "set", "url", source.name, "--url", url]);
  const [brokenServer, newServer] = await Promise.all(
    [respondWith("", {}, 404), respondWith(buildCsv(3))].map(startReportServer),
  );
  expect((await setUrl(brokenServer.url)).code).toBe(1);
  expect(getSource(source.app, source.name).config.url).toBe(new URL(server.url).origin);
  expect((await setUrl(newServer.url)).code).toBe(0);
  expect((await source.runCommand(["source", "test", source.name])).stderr).toContain(
    "Blocked as sensitive: 1",
  );
  expect(await source.sync()).toContain("3 joined");
});

test("reads a report in the charset that its content type declares, unless it is valid UTF-8", async () => {
  const headers = { "content-type": "text/csv; charset=ISO-8859-2" };
  const latin2 = Buffer.from("Employee ID,Name\n1,\xa3ukasz\n", "latin1");
  const { server, source } = await createSource({}, respondWith(latin2, headers));
  expect((await source.tryAdd()).stderr).toContain("Fields to track: 1.");
  for (const body of [latin2, "Employee ID,Name\n1,Łukasz\n"]) {
    server.respond = respondWith(body, headers);
    await source.sync();
    expect(await source.getRoster()).toEqual({ 1: { Name: "Łukasz" } });
  }
});

test("a response with a link to a next page adds no source", async () => {
  const { source } = await createSource(
    {},
    respondWith(buildCsv(3), { link: '</report?page=2>; rel="next"' }),
  );
  expect((await source.tryAdd()).stderr).toContain("one page of a longer listing");
});
