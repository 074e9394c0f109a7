/** The commands that faults are injected into. */

import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { readBackup } from "#lib/backup/file.ts";
import { listTombstones } from "#lib/erasure/tombstones.ts";
import { createTempDirectory } from "../app.ts";
import { startTestSimulator } from "../bamboohr.ts";
import { createAccount, createEmployees } from "../bamboohr-account.ts";
import { listCommandRows, runTestCommand } from "../command.ts";
import { ENTRA_APP, EntraSimulator } from "../entra-simulator.ts";
import { startHubspotSimulator } from "../hubspot.ts";
import { startPostgres, startSshServer } from "../servers.ts";
import {
  ACTIONS,
  getHeldFilePath,
  readDismissals,
  readHeldState,
  readLinks,
  readReviews,
  readSavedViews,
  readSubscriptions,
  readTimeZone,
} from "./actions.ts";
import { runSuccessfully } from "./recovery.ts";
import { getSeededRandom } from "./sampling.ts";
import { readCredentials } from "./sign-in-actions.ts";
import { getBackupSettings } from "./tasks.ts";

const files = createTempDirectory();

/** Writes a month's export, in which values change or become empty, and people leave and return. */
function writeMonthlyExport(month, directory = files) {
  const lines = ["id,name,title,office,team,grade"];
  for (let id = 1; id <= 120; id++) {
    if (id > 1 && getSeededRandom("listed", month, id) < 0.08) continue;
    const getCell = (field) =>
      getSeededRandom(field, month, id) < 0.3 ? ["", "b", "c"][(id + month) % 3] : `a${id % 7}`;
    lines.push([`e${id}`, `Person ${id}`, ...["title", "office", "team", "grade"].map(getCell)].join(","));
  }
  const path = join(directory, `staff-2024-0${month}-01.csv`);
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

const buildImportArgs = (name, ...months) => [
  "import",
  ...months.map((month) => writeMonthlyExport(month)),
  ...["--source", name, "--id", "id"],
];

const importFirstFile = (app, name) => runSuccessfully(app, buildImportArgs(name, 1));
const importInitialFiles = (app, name) => runSuccessfully(app, buildImportArgs(name, 1, 3, 4));

async function prepareFolderSource(app, name) {
  const directory = join(files, name);
  mkdirSync(directory);
  writeMonthlyExport(1, directory);
  await runSuccessfully(app, ["source", "add", "folder", name, "--path", directory, "--id", "id"]);
  await runSuccessfully(app, ["sync", name]);
  writeMonthlyExport(2, directory);
}

async function prepareBambooHrSource(app, name) {
  const simulator = await startTestSimulator(createAccount(createEmployees(30)));
  const options = ["--subdomain", "acme", "--base-url", simulator.url];
  await runSuccessfully(app, ["source", "add", "bamboohr", name, ...options], {
    BAMBOOHR_API_KEY: simulator.key,
  });
}

async function prepareHubSpotSource(app, name) {
  const simulator = await startHubspotSimulator({ now: Date.now });
  const at = Date.parse("2024-01-01");
  for (let i = 0; i < 120; i++)
    simulator.getStore("products").createRecord({ name: `Product ${i}` }, { at: at + i });
  const options = ["--objects", "products", "--base-url", simulator.url, "--search-rate", "1000"];
  await runSuccessfully(app, ["source", "add", "hubspot", name, ...options], {
    HUBSPOT_ACCESS_TOKEN: simulator.behavior.token,
  });
}

async function prepareUrlSource(app, name) {
  let report = readFileSync(writeMonthlyExport(1));
  const server = createServer((_, response) => response.end(report));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/report`;
  await runSuccessfully(app, ["source", "add", "url", name, "--url", url, "--id", "id"]);
  await runSuccessfully(app, ["sync", name]);
  report = readFileSync(writeMonthlyExport(2));
}

async function prepareSftpSource(app, name) {
  const server = await startSshServer();
  onTestFinished(server.stop);
  writeMonthlyExport(1, server.dropDirectory);
  const options = ["--host", "127.0.0.1", "--port", `${server.port}`, "--user", server.user, "--id", "id"];
  options.push(
    "--host-key",
    server.keys.host.fingerprint,
    "--path",
    server.dropDirectory,
    "--quiet-period",
    "0",
  );
  await runSuccessfully(app, ["source", "add", "sftp", name, ...options], {
    SFTP_PRIVATE_KEY: server.keys.client.privateKey,
  });
  await runSuccessfully(app, ["sync", name]);
  writeMonthlyExport(2, server.dropDirectory);
}

async function prepareSqlSource(app, name) {
  const server = await startPostgres();
  onTestFinished(server.stop);
  const query = "SELECT n AS id, 'a' || n % 7 AS title FROM generate_series(1, 120) n";
  await runSuccessfully(
    app,
    ["source", "add", "sql", name, "--url", server.url, "--query", query, "--id", "id"],
    {
      PGPASSWORD: server.password,
    },
  );
}

async function prepareEntraSource(app, name) {
  const simulator = await EntraSimulator.start();
  onTestFinished(() => simulator.close());
  for (const id of "abcdef") simulator.setUser(id, { displayName: id, jobTitle: "Analyst" });
  const { tenantId, clientId, clientSecret } = ENTRA_APP;
  const options = ["--tenant-id", tenantId, "--client-id", clientId, "--base-url", simulator.url];
  await runSuccessfully(app, ["source", "add", "entra", name, ...options], {
    ENTRA_CLIENT_SECRET: clientSecret,
  });
}

/** The id of the run that imported the dated rows, by source name. */
const datedImportRuns = new Map();

async function prepareDatedImport(app, name) {
  const path = join(files, "transfers.csv");
  writeFileSync(path, "id,at,team\ne1,2024-02-10,x\ne2,2024-03-10,y\ne500,2024-05-10,z\n");
  await importInitialFiles(app, name);
  await runSuccessfully(app, ["import", path, "--source", name, "--at-column", "at"]);
  datedImportRuns.set(name, (await app.runs.list())[0].id);
}

/** Returns a `prepare` function that imports the initial files and then runs the command `args(name)`. */
const prepareWithCommand = (args) => async (app, name) => {
  await importInitialFiles(app, name);
  await runSuccessfully(app, args(name));
};

/** No listing shows a blocked field. The subject access export shows whether it has stored values. */
async function readBlockedValueState(app, name) {
  const { stdout } = await runTestCommand(app, ["subject-access", name, "e1"]);
  return [{ hasBlockedValues: stdout.includes("(blocked)") }];
}

/** Adds a value that flips, for a data quality finding, and a second source to link. */
async function prepareActionSources(app, name) {
  const path = join(files, "flips.csv");
  const flips = [1, 2, 3, 4, 5].map((day) => `e1,2024-04-1${day},${"xy"[day % 2]}\n`);
  writeFileSync(path, `id,at,team\n${flips.join("")}`);
  await importInitialFiles(app, name);
  await runSuccessfully(app, ["import", path, "--source", name, "--at-column", "at"]);
  await runSuccessfully(app, buildImportArgs(`${name}b`, 1));
}

/** Returns a scenario for one of `ACTIONS`, after `earlierActions`. */
function defineActionScenario(
  title,
  action,
  readRows,
  earlierActions = [],
  prepareSources = importInitialFiles,
) {
  return {
    title,
    isRun: false,
    async prepare(app, name) {
      await prepareSources(app, name);
      for (const earlier of earlierActions) await ACTIONS[earlier](app, name);
    },
    args: (name) => ["task", action, name],
    readRows,
  };
}

const buildUserArgs = (verb, name, ...options) => ["user", verb, `${name}@example.com`, ...options];
const buildUserAddArgs = (name) =>
  buildUserArgs("add", name, "--role", "analyst", "--scope", `${name}:name=Person 1`);
const buildTokenArgs = (name) => ["token", "create", `${name}@example.com`, "--name", "script"];
const prepareUser = prepareWithCommand(buildUserAddArgs);

/** The id of the token to revoke, by source name. */
const tokenIds = new Map();

async function prepareToken(app, name) {
  await prepareUser(app, name);
  await runSuccessfully(app, buildTokenArgs(name));
  tokenIds.set(name, (await listCommandRows(app, "token", "list")).at(-1).id);
}

async function readAccounts(app) {
  const hasToken = (await listCommandRows(app, "token", "list")).length > 0;
  const users = await listCommandRows(app, "user", "list");
  return users.map(({ role, scopes }) => ({ role, scopeCount: scopes.length, hasToken }));
}

function defineAccountScenario(title, prepare, args) {
  return { title, isRun: false, prepare, args, readRows: readAccounts };
}

async function prepareAlert(app, name) {
  await prepareUser(app, name);
  for (const action of ["save-view", "subscribe"]) await ACTIONS[action](app, name);
  await runSuccessfully(app, buildImportArgs(name, 2));
}

async function prepareRenamedColumn(app, name) {
  const path = join(files, "renamed-2024-05-01.csv");
  writeFileSync(path, readFileSync(writeMonthlyExport(5), "utf8").replace("office", "site"));
  await importInitialFiles(app, name);
  await runSuccessfully(app, ["import", path, "--source", name]);
}

/** The held file has bank accounts in a tracked column, which blocks that field until the file is discarded. */
async function prepareHeldFile(app, name) {
  await importFirstFile(app, name);
  const accounts = ["DE89370400440532013000", "GB82WEST12345698765432", "FR1420041010050500013M02606"];
  const lines = [1, 2, 3, 4, 5, 500].map((id) => `e${id},Person ${id},x,${accounts[id % 3]}\n`);
  writeFileSync(getHeldFilePath(app), `id,name,title,office\n${lines.join("")}`);
}

function defineHeldScenario(title, action, earlierActions) {
  return {
    ...defineActionScenario(title, action, readHeldState, earlierActions, prepareHeldFile),
    awaitsModelUpdate: true,
  };
}

const SIGNED_IN = ["invite", "accept-invitation", "store-session"];

function defineSignInScenario(title, action, earlierActions) {
  return defineActionScenario(title, action, readCredentials, earlierActions, importFirstFile);
}

const OLD_BACKUP = "fieldtrail-2024-01-01T020000Z.backup";

async function prepareScheduledBackup(app, name) {
  await importInitialFiles(app, name);
  const { directory } = getBackupSettings(app);
  mkdirSync(directory);
  writeFileSync(join(directory, OLD_BACKUP), "");
}

/** Throws unless the newest backup is the old one or a complete new one. */
async function readBackupState(app) {
  const { directory, passphrase } = getBackupSettings(app);
  const newest = readdirSync(directory)
    .filter((file) => file.endsWith(".backup"))
    .sort()
    .at(-1);
  if (newest !== OLD_BACKUP) await Array.fromAsync(readBackup({ path: join(directory, newest), passphrase }));
  return [{ hasNewBackup: newest !== OLD_BACKUP }];
}

/**
 * Each scenario has `prepare(app, name)`, which creates the source `name`, and the command `args(name)`. A
 * scenario with `checkpoints` commits several times, so a reader may see a partial result. `readRows(app, name)`
 * returns state that no listing shows. With `logsFailures`, the command succeeds after a fault and retries later.
 * With `awaitsModelUpdate`, `readRows` shows a commit before history does, so the dashboard's model update runs first.
 */
export const SCENARIOS = [
  { title: "first import", prepare: async () => {}, args: (name) => buildImportArgs(name, 1) },
  { title: "import", prepare: importInitialFiles, args: (name) => buildImportArgs(name, 5) },
  { title: "late import", prepare: importInitialFiles, args: (name) => buildImportArgs(name, 2) },
  { title: "folder sync", prepare: prepareFolderSource, args: (name) => ["sync", name] },
  { title: "BambooHR sync", prepare: prepareBambooHrSource, args: (name) => ["sync", name] },
  { title: "HubSpot sync", prepare: prepareHubSpotSource, args: (name) => ["sync", name], checkpoints: true },
  { title: "undo", prepare: importInitialFiles, args: (name) => ["undo", name, "--at", "2024-03-01"] },
  { title: "rebuild", prepare: importInitialFiles, args: (name) => ["rebuild", name] },
  { title: "erasure", prepare: importInitialFiles, args: (name) => ["erase", name, "e1", "--yes"] },
  { title: "removal", prepare: importInitialFiles, args: (name) => ["source", "remove", name, "--yes"] },
  ...[
    {
      title: "entity merge",
      prepare: importInitialFiles,
      args: (name) => ["entity", "merge", name, "e1", "e2"],
    },
    {
      title: "undo of a run",
      prepare: prepareDatedImport,
      args: (name) => ["undo", name, "--run", `${datedImportRuns.get(name)}`],
    },
    {
      title: "purge",
      prepare: prepareWithCommand((name) => ["field", "set", name, "grade", "--policy", "blocked"]),
      args: (name) => ["purge", name, "grade", "--yes"],
      readRows: readBlockedValueState,
    },
    {
      title: "retention",
      prepare: prepareWithCommand((name) => ["retention", name, "--years", "1", "--yes"]),
      args: () => ["task", "retention"],
    },
    {
      title: "scheduled backup",
      isRun: false,
      prepare: prepareScheduledBackup,
      args: () => ["task", "backup"],
      readRows: readBackupState,
    },
    defineActionScenario("review start", "start-review", readReviews),
    defineActionScenario("review decision", "approve-rows", readReviews, ["start-review"]),
    defineActionScenario("review sign-off", "sign-off-review", readReviews, ["start-review", "approve-rows"]),
    defineActionScenario("review discard", "discard-review", readReviews, ["start-review"]),
    defineActionScenario("saved view", "save-view", readSavedViews),
    defineActionScenario("saved view deletion", "delete-view", readSavedViews, ["save-view"]),
    defineActionScenario("subscription", "subscribe", readSubscriptions, ["save-view"], prepareUser),
    {
      ...defineActionScenario("alert", "send-alerts", readSubscriptions, [], prepareAlert),
      logsFailures: true,
    },
    defineAccountScenario("user creation", importInitialFiles, buildUserAddArgs),
    defineAccountScenario("user scope", prepareUser, (name) => buildUserArgs("set", name, "--no-scope")),
    defineAccountScenario("user removal", prepareUser, (name) => buildUserArgs("remove", name)),
    defineAccountScenario("token creation", prepareUser, buildTokenArgs),
    defineAccountScenario("token revocation", prepareToken, (name) => [
      "token",
      "revoke",
      tokenIds.get(name),
    ]),
    {
      title: "field policy",
      prepare: importInitialFiles,
      args: (name) => ["field", "set", name, "grade", "--policy", "ignored"],
    },
    {
      title: "field merge",
      prepare: prepareRenamedColumn,
      args: (name) => ["field", "merge", name, "office", "site"],
    },
    {
      title: "entity unmerge",
      prepare: prepareWithCommand((name) => ["entity", "merge", name, "e1", "e2"]),
      args: (name) => ["entity", "unmerge", name, "e1"],
    },
    defineActionScenario("review update", "approve-rows", readReviews, [], async (app, name) => {
      await importInitialFiles(app, name);
      await ACTIONS["start-review"](app, name);
      await runSuccessfully(app, buildImportArgs(name, 2));
    }),
    defineActionScenario("link removal", "remove-link", readLinks, ["set-link"], prepareActionSources),
    defineActionScenario("link", "set-link", readLinks, [], prepareActionSources),
    defineActionScenario("dismissal", "dismiss-findings", readDismissals, [], prepareActionSources),
    {
      title: "erasure from a review, a saved view and a dismissal",
      async prepare(app, name) {
        await prepareActionSources(app, name);
        for (const action of [
          "start-review",
          "approve-rows",
          "sign-off-review",
          "save-view",
          "dismiss-findings",
        ])
          await ACTIONS[action](app, name);
      },
      args: (name) => ["erase", name, "e1", "--yes"],
      readRows: async (app, name) =>
        (
          await Array.fromAsync([readReviews, readSavedViews, readDismissals], (read) => read(app, name))
        ).flat(),
    },
    defineActionScenario("display settings", "set-display", readTimeZone, [], importFirstFile),
    {
      title: "readmission",
      isRun: false,
      prepare: prepareWithCommand((name) => ["erase", name, "e1", "--yes"]),
      args: (name) => ["readmit", name, "e1"],
      readRows: (app, name) => [{ tombstoneCount: listTombstones(app, name).length }],
    },
    defineHeldScenario("held snapshot", "hold-snapshot", []),
    defineHeldScenario("held snapshot acceptance", "accept-snapshot", ["hold-snapshot"]),
    defineHeldScenario("held snapshot discard", "discard-snapshot", ["hold-snapshot"]),
    defineSignInScenario("sign-in", "sign-in", ["invite", "accept-invitation"]),
    defineSignInScenario("sign-in by invitation", "accept-invitation", ["invite"]),
    defineSignInScenario("sign-out", "sign-out", SIGNED_IN),
    defineSignInScenario("password change", "change-password", SIGNED_IN),
    { title: "URL sync", prepare: prepareUrlSource, args: (name) => ["sync", name] },
    { title: "SFTP sync", prepare: prepareSftpSource, args: (name) => ["sync", name] },
    { title: "PostgreSQL sync", prepare: prepareSqlSource, args: (name) => ["sync", name] },
    { title: "Entra sync", prepare: prepareEntraSource, args: (name) => ["sync", name], checkpoints: true },
  ].map((scenario) => ({ ...scenario, longRunOnly: true })),
];
