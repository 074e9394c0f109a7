/**
 * The generated HR records, each with the day on which it was entered. Days are relative to `Records.today`.
 */

import {
  createStandardFields,
  type SimulatedAccount,
  type SimulatedField,
  type SimulatedRow,
} from "#lib/connectors/bamboohr/simulator/account.ts";
import { DAY_MS, formatIsoDate } from "#lib/time.ts";

export interface PersonRecord {
  id: string;
  enteredOn: number;
  /** The day on which the record was deleted, for a hire who never started. */
  deletedOn?: number;
  /** Sorted by entry day. */
  edits: { entryDay: number; values: Record<string, string | null> }[];
  rows: { entryDay: number; deletedOn?: number; table: string; row: SimulatedRow }[];
}

export interface Records {
  /** Midnight UTC of day 0. */
  today: number;
  people: PersonRecord[];
}

const createCustomField = (id: number, name: string, type: string): SimulatedField => ({
  id,
  name,
  type,
  alias: `custom${name.replace(/\W/g, "")}`,
});

const FIELDS: readonly SimulatedField[] = [
  ...createStandardFields(),
  {
    id: 4313,
    name: "Termination Reason",
    type: "list",
    alias: "terminationReason",
    table: ["employmentStatus", "terminationReasonId"],
  },
  createCustomField(4701, "Work Arrangement", "list"),
  createCustomField(4702, "Cost Centre", "list"),
  createCustomField(4703, "Desk", "text"),
  createCustomField(4704, "Project", "list"),
  createCustomField(4705, "Shirt Size", "list"),
  createCustomField(4706, "Bank Account", "text"),
  { id: "4357.7", name: "Vacation - Current balance", type: "time_off_type", dataset: false },
];

export function formatDay({ today }: Pick<Records, "today">, day: number): string {
  return formatIsoDate(today + day * DAY_MS);
}

/** Returns the BambooHR account's state at time `at`. */
export function buildAccountAt(records: Records, at: number): SimulatedAccount {
  const day = Math.floor((at - records.today) / DAY_MS);
  const employees = records.people
    .filter(({ enteredOn, deletedOn = Infinity }) => enteredOn <= day && day < deletedOn)
    .map(({ id, edits, rows }) => {
      const values: Record<string, unknown> = {};
      const tables: Record<string, SimulatedRow[]> = { jobInfo: [], employmentStatus: [], compensation: [] };
      for (const edit of edits) if (edit.entryDay <= day) Object.assign(values, edit.values);
      for (const { entryDay, deletedOn = Infinity, table, row } of rows)
        if (entryDay <= day && day < deletedOn) tables[table]?.push(row);
      return { id, values, tables };
    });
  return { today: formatIsoDate(at), fields: [...FIELDS], employees };
}
