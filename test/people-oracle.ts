/** A generated company as CSV snapshots, and its events and headcount computed in plain TypeScript. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { createTempDirectory } from "./app.ts";
import { runCheckedCommand } from "./command.ts";

const DAY_MS = 86_400_000;
const COLUMNS = [
  "id",
  "Name",
  "Department",
  "Title",
  "Level",
  "Manager",
  "FTE",
  "Salary",
  "Pay Period",
  "Project",
  "Status",
  "Hire Date",
  "Termination Date",
  "Termination Reason",
];
const DEPARTMENTS = ["Sales", "Support", "Success", "Legal", ""];
const TERMINATION_TYPES = { Resigned: "voluntary", Layoff: "involuntary", Other: undefined };

const addDays = (day, days) => new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** Returns `[{ day, rows }]`: a snapshot every 45 days from 2023-01-15, with random hires, terminations and edits. */
export async function generateCompany(seed, snapshotCount = 8) {
  const numbers = (await fc.sample(fc.noBias(fc.nat(1_000_000)), { seed, numRuns: 20_000 })).values();
  const drawBelow = (limit) => numbers.next().value % limit;
  const drawFrom = (choices) => choices[drawBelow(choices.length)];
  const people = [];
  const drawManager = () => (people.length > 0 ? drawFrom(people).id : "");
  const snapshots = [];
  for (let index = 0; index < snapshotCount; index++) {
    const day = addDays("2023-01-15", 45 * index);
    // Some of these dates precede the previous snapshot, and so do not date the event.
    const drawPastDay = () => addDays(day, -1 - drawBelow(60));
    const editPerson = (person) => {
      const [amount, currency] = person.Salary.split(" ");
      const edits = {
        Department: () => drawFrom(DEPARTMENTS),
        Title: () => drawFrom(["Analyst", "Lead", "Director"]),
        Level: () => `L${8 + drawBelow(4)}`,
        Manager: drawManager,
        FTE: () => drawFrom(["1", "0.8", "50%"]),
        Salary: () =>
          `${Number(amount) + 500 * (drawBelow(6) - 1)} ${drawBelow(8) ? currency : drawFrom(["USD", "EUR"])}`,
        "Pay Period": () => drawFrom(["Year", "Year", "Month"]),
        Project: () => drawFrom(["Apollo", "Borealis", ""]),
      };
      for (const [column, drawValue] of Object.entries(edits))
        if (drawBelow(5) === 0) person[column] = drawValue();
    };
    const terminatePerson = (person, date) =>
      Object.assign(person, {
        Status: "Terminated",
        "Termination Date": date,
        "Termination Reason": drawFrom(Object.keys(TERMINATION_TYPES)),
      });
    for (const person of people) {
      const isEmployed = person.isListed && person.Status === "Active";
      const action = drawBelow(14);
      if (isEmployed && action === 0) terminatePerson(person, drawPastDay());
      else if (action === 1) person.isListed = false;
      else if (!isEmployed && action < 5)
        Object.assign(person, {
          isListed: true,
          Status: "Active",
          "Hire Date": drawPastDay(),
          "Termination Date": "",
          "Termination Reason": "",
        });
      if (person.isListed) editPerson(person);
    }
    for (let count = index === 0 ? 30 : 5; count > 0; count--) {
      const id = `E${100 + people.length}`;
      const person = {
        ...Object.fromEntries(COLUMNS.map((column) => [column, ""])),
        id,
        isListed: true,
        Name: `Person ${id}`,
        Department: drawFrom(DEPARTMENTS),
        Title: "Analyst",
        Level: "L8",
        Manager: drawManager(),
        FTE: "1",
        Salary: `${40_000 + 1000 * drawBelow(30)} ${drawFrom(["USD", "USD", "EUR"])}`,
        "Pay Period": "Year",
        Project: drawFrom(["Apollo", "Borealis"]),
        Status: "Active",
        "Hire Date": drawPastDay(),
      };
      people.push(person);
    }
    snapshots.push({ day, rows: structuredClone(people.filter(({ isListed }) => isListed)) });
  }
  return snapshots;
}

export async function importCompany(app, source, snapshots) {
  const directory = createTempDirectory();
  for (const { day, rows } of snapshots) {
    const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => row[column]))];
    writeFileSync(join(directory, `${day}.csv`), lines.map((cells) => cells.join(",")).join("\n"));
  }
  await runCheckedCommand(app, ["import", directory, "--source", source, "--id", "id", "--accept"]);
}

/** Returns each person's states `{ day, isEmployed, row }` by id. A hire or termination date between snapshots adds one. */
export function buildHistories(snapshots) {
  const histories = new Map(snapshots.flatMap(({ rows }) => rows.map(({ id }) => [id, []])));
  for (const [index, { day, rows }] of snapshots.entries()) {
    const isBetweenSnapshots = (date) => index > 0 && date > snapshots[index - 1].day && date < day;
    for (const [id, states] of histories) {
      const previous = states.at(-1);
      const listedRow = rows.find((row) => row.id === id);
      const row = listedRow ?? previous?.row;
      if (!row) continue;
      const isEmployed = listedRow?.Status === "Active";
      if (isEmployed && !previous?.isEmployed && isBetweenSnapshots(row["Hire Date"]))
        states.push({ day: row["Hire Date"], isEmployed, row });
      const lastDay = row["Termination Date"];
      const leftOn = lastDay === snapshots[index - 1]?.day ? addDays(lastDay, 1) : lastDay;
      if (!isEmployed && previous?.isEmployed && isBetweenSnapshots(leftOn))
        states.push({ day: leftOn, isEmployed, row });
      states.push({ day, isEmployed, row });
    }
  }
  return histories;
}

/** Returns the rows of those employed at the end of `day`. */
export function listEmployees(histories, day) {
  return [...histories.values()].flatMap((states) => {
    const state = states.findLast((candidate) => candidate.day <= day);
    return state?.isEmployed ? state.row : [];
  });
}

export const parseFte = ({ FTE }) => Number.parseFloat(FTE) / (FTE.endsWith("%") ? 100 : 1);

export function isRaise(before, after) {
  const [[oldAmount, oldCurrency], [newAmount, newCurrency]] = [before, after].map(({ Salary }) =>
    Salary.split(" "),
  );
  return (
    Number(newAmount) > Number(oldAmount) &&
    oldCurrency === newCurrency &&
    before["Pay Period"] === after["Pay Period"]
  );
}

/** Returns `{ id, day, kind, before, after, terminationType }` for each event. `getGroup` defines transfers. */
export function listExpectedEvents(histories, { from, to }, getGroup, { hasLevels = true } = {}) {
  return [...histories].flatMap(([id, states]) =>
    states.flatMap(({ day, isEmployed, row: after }, index) => {
      if (day < from || day > to) return [];
      const { isEmployed: wasEmployed, row: before } = states[index - 1] ?? {};
      const wasEverEmployed = states.slice(0, index).some((state) => state.isEmployed);
      const occurrences =
        wasEmployed && isEmployed
          ? {
              transfer: getGroup(before) !== getGroup(after),
              promotion: hasLevels
                ? Number(after.Level.slice(1)) > Number(before.Level.slice(1))
                : before.Title !== after.Title && isRaise(before, after),
              raise: isRaise(before, after),
              manager_change: before.Manager !== "" && before.Manager !== after.Manager,
              fte_change: parseFte(before) !== parseFte(after),
            }
          : {
              hire: isEmployed && !wasEverEmployed,
              rehire: isEmployed && wasEverEmployed,
              termination: wasEmployed,
            };
      return Object.keys(occurrences)
        .filter((kind) => occurrences[kind])
        .map((kind) => ({
          id,
          day,
          kind,
          before,
          after,
          terminationType: TERMINATION_TYPES[after["Termination Reason"]],
        }));
    }),
  );
}

/** Returns one bridge row. Opening and closing are counted directly, not derived from the events. */
export function computeBridgeRow(histories, dates, { getGroup, isIncluded, getWeight }) {
  const sumRows = (rows) =>
    rows.reduce((sum, row) => sum + (isIncluded(getGroup(row)) ? getWeight(row) : 0), 0);
  const events = listExpectedEvents(histories, dates, getGroup);
  const sumEvents = (kind, selectRow) =>
    sumRows(events.filter((event) => event.kind === kind).flatMap(selectRow));
  const sumTerminations = (type) =>
    sumEvents("termination", (event) => (event.terminationType === type ? event.before : []));
  const applyOldFte = ({ before, after }) => ({ ...after, FTE: before.FTE });
  const row = {
    opening: sumRows(listEmployees(histories, addDays(dates.from, -1))),
    hires: sumEvents("hire", ({ after }) => after),
    rehires: sumEvents("rehire", ({ after }) => after),
    transfersIn: sumEvents("transfer", applyOldFte),
    transfersOut: sumEvents("transfer", ({ before }) => before),
    terminations: sumEvents("termination", ({ before }) => before),
    fteChanges: sumEvents("fte_change", ({ after }) => after) - sumEvents("fte_change", applyOldFte),
    voluntary: sumTerminations("voluntary"),
    involuntary: sumTerminations("involuntary"),
    promotions: sumEvents("promotion", ({ after }) => after),
    closing: sumRows(listEmployees(histories, dates.to)),
  };
  return Object.fromEntries(
    Object.entries(row).map(([column, value]) => [column, Math.round(value * 1e4) / 1e4 + 0]),
  );
}
