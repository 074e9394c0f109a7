/** Data quality, payroll review, history as it was known and reconciliation, on the company of the `pages` suite. */
import { join } from "node:path";
import { addDays } from "#lib/queries/periods.ts";
import { DAY_MS, formatIsoDate } from "#lib/time.ts";
import { getVersionTime, SOURCE } from "../company.ts";
import { withDashboard } from "../dashboard.ts";
import { Installation } from "../installation.ts";
import { formatDuration, formatRatio, printTable } from "../report.ts";
import {
  createImporter,
  EMPTY_PAGE,
  getDay,
  HOME,
  listSeeds,
  measurePages,
  type PageSet,
  recordPageGoal,
  SHAPE,
} from "./pages.ts";

const ROUNDS = 5;
const LINKED_SOURCE = "accounts";
/** The company is recorded this many days ago, so that an earlier day knows it without today's imports. */
const SEEDED_DAYS_AGO = 3;
const KNOWN_ON = formatIsoDate(Date.now() - DAY_MS);
const LAST_DAY = formatIsoDate(getVersionTime(SHAPE, SHAPE.versions - 1));

/** Each round follows an import, so the first data quality page runs every check, and the first review page rewrites the review. */
const MONTH_END_PAGES: PageSet = {
  "Data quality, after an import": () => `${HOME}/quality`,
  "Data quality, one check": () => `${HOME}/quality?check=date`,
  "Payroll review, after an import": () => `${HOME}/review`,
  "Payroll review, next page": (seed) => `${HOME}/review?page=${2 + seed}`,
  "Payroll review, raises by size": (seed) => `${HOME}/review?field=payRate&size=up${5 + seed}&sort=-size`,
  "Directory as known on a date": (seed) => `${HOME}?known=${KNOWN_ON}&on=${getDay(seed)}`,
  "Headcount bridge as known on a date": (seed) => `${HOME}/headcount?known=${KNOWN_ON}&to=${getDay(seed)}`,
  Restatement: (seed) =>
    `${HOME}/headcount/restatement?reported=${KNOWN_ON}&on=${addDays(LAST_DAY, seed + 1)}`,
};
const RECONCILIATION_PAGES: PageSet = {
  "Reconciliation, terminated and enabled": () => `${HOME}/reconcile`,
  "Reconciliation, different values": () => `${HOME}/reconcile?kind=different`,
};

/** It is too slow to be among the pages that the analysts of the `pages` suite browse. */
const LONG_COMPARISON: PageSet = {
  "Compare, nine years": (seed) =>
    `${HOME}/compare?from=${addDays(LAST_DAY, -9 * 365 - seed)}&to=${LAST_DAY}`,
};

/** The first page after an import resolves the viewer's row scope. Each has the options of `user add` for one scope. */
const ROW_SCOPES = {
  "Directory of one location, after an import": ["--scope", `${SOURCE}:location=Option 3`],
  "Directory of a reporting line, after an import": ["--reports-to", `${SOURCE}:20`],
};

/** Imports the first 20 fields as a second source, in which 5% of the records are 20 versions ahead. */
async function importLinkedSource(installation: Installation): Promise<void> {
  const path = join(installation.directory, "accounts.csv");
  // `changing` shrinks with `fields`, so that each field keeps its period and its values.
  const shape = { ...SHAPE, fields: SHAPE.fields / 5, changing: SHAPE.changing / 5 };
  await installation.runTask("writeExport", { shape, path, ahead: 20, aheadPercent: 5 });
  await installation.runCommand("import", path, "--source", LINKED_SOURCE, "--id", "id", "--at", LAST_DAY);
  await installation.runTask("linkSource", {
    name: LINKED_SOURCE,
    key: "custom_field_15",
    compared: "department",
  });
}

export function runMonthEndSuite(): Promise<void> {
  return Installation.use(async (installation) => {
    installation.env.BENCH_CLOCK_LAG_MS = `${SEEDED_DAYS_AGO * DAY_MS}`;
    await installation.runTask("seedFieldtrail", SHAPE);
    delete installation.env.BENCH_CLOCK_LAG_MS;
    await importLinkedSource(installation);
    await installation.runTask("startReview", { from: LAST_DAY, to: addDays(LAST_DAY, 29) });
    const importNext = await createImporter(installation);

    await withDashboard(installation, async (dashboard) => {
      const pages = { ...MONTH_END_PAGES, ...RECONCILIATION_PAGES, ...LONG_COMPARISON };
      await measurePages(dashboard, pages, [ROUNDS]);
      const durations = await measurePages(dashboard, pages, listSeeds(0, ROUNDS), importNext);
      for (const [name, options] of Object.entries(ROW_SCOPES)) {
        const analyst = await dashboard.signIn(["--role", "analyst", ...options]);
        const scopedDurations = await measurePages(
          analyst,
          { [name]: () => HOME },
          listSeeds(0, 3),
          importNext,
        );
        durations.set(name, scopedDurations.get(name) ?? NaN);
      }
      const getMs = (name: string): number => durations.get(name) ?? NaN;
      const getRatio = (name: string): number => getMs(name) / getMs(EMPTY_PAGE);
      const title = `Month end (the empty page takes ${formatDuration(getMs(EMPTY_PAGE))})`;
      const printRow = printTable(title, "Page", "Time", "Ratio");
      for (const name of Object.keys({ ...pages, ...ROW_SCOPES }))
        printRow(name, formatDuration(getMs(name)), formatRatio(getRatio(name)));
      recordPageGoal(
        "Data quality, payroll review and as known on",
        Object.keys(MONTH_END_PAGES).map(getRatio),
      );
      recordPageGoal("First page with a row scope, after an import", Object.keys(ROW_SCOPES).map(getRatio));
      recordPageGoal("Reconciliation of two sources", Object.keys(RECONCILIATION_PAGES).map(getRatio));
    });
  });
}
