/** Fetches the data for one sync. Only stored fields are requested. */
import type { SyncContext } from "#lib/connectors/connector.ts";
import type { BamboohrApi } from "./api.ts";
import type { ReaderName } from "./config.ts";
import { datasetsReader } from "./datasets-reader.ts";
import { type AccountField, isListField } from "./discover.ts";
import { FIELDS_PER_REQUEST, type Reader } from "./reader.ts";
import { reportReader } from "./report-reader.ts";
import { Roster } from "./roster.ts";
import type { Spool } from "./spool.ts";
import { DATED_TABLES } from "./standard-fields.ts";
import { fetchTable, type Table, type TableColumn } from "./table.ts";

export const readers: Readonly<Record<ReaderName, Reader>> = {
  datasets: datasetsReader,
  report: reportReader,
};

export interface Download {
  roster: Roster;
  /** Effective-dated tables, by alias. */
  datedTables: Map<string, Table>;
  listTables: Table[];
  /** The aliases of the tables that the key cannot read. */
  forbiddenTables: string[];
}

/** Whether `reader` or a table provides the field's values. */
export function isFieldAvailable(reader: Reader, field: AccountField): boolean {
  return reader.canReadField(field) || field.table !== undefined || field.key === "payRate";
}

function toTableColumn(field: AccountField): TableColumn {
  const { table, id = "", alias = "" } = field;
  return { field, keys: [table?.column ?? "", alias, `customField${id}`, id].filter(Boolean) };
}

function getDatedColumns(alias: string, fields: readonly AccountField[], reader: Reader): TableColumn[] {
  const { date, columns = {} } = DATED_TABLES.get(alias) ?? {};
  return fields.flatMap((field) => {
    const standardColumn = Object.keys(columns).find((key) => columns[key] === field.key);
    if (standardColumn) return { field, keys: [standardColumn] };
    const isTableColumn =
      field.table?.alias === alias && field.table.column !== date && reader.canReadField(field);
    return isTableColumn ? toTableColumn(field) : [];
  });
}

export async function downloadAccount(
  api: BamboohrApi,
  reader: Reader,
  fields: readonly AccountField[],
  spool: Spool,
  reportProgress: SyncContext<unknown>["reportProgress"],
): Promise<Download> {
  const result: Download = {
    roster: new Roster(spool),
    datedTables: new Map(),
    listTables: [],
    forbiddenTables: [],
  };
  const fetchColumns = async (
    alias: string,
    columns: TableColumn[],
    date?: string,
  ): Promise<Table | undefined> => {
    if (columns.length === 0) return undefined;
    reportProgress({ label: `Reading the ${alias} table` });
    const table = await fetchTable(api, spool, { alias, columns, date });
    if (!table) result.forbiddenTables.push(alias);
    return table;
  };

  // Tables are read before the snapshot. A concurrent edit is then observed now and dated by the next sync;
  // in the opposite order, the snapshot would appear to revert it.
  for (const [alias, { date, requiredField }] of DATED_TABLES) {
    if (requiredField && !fields.some(({ key }) => key === requiredField)) continue;
    const table = await fetchColumns(alias, getDatedColumns(alias, fields, reader), date);
    if (table) result.datedTables.set(alias, table);
  }
  const listFields = fields.filter(isListField);
  for (const alias of new Set(listFields.flatMap(({ table }) => table?.alias ?? []))) {
    const table = await fetchColumns(
      alias,
      listFields.filter((field) => field.table?.alias === alias).map(toTableColumn),
    );
    if (table) result.listTables.push(table);
  }

  const scalarFields = fields.filter((field) => !isListField(field) && reader.canReadField(field));
  const groupCount = Math.max(1, Math.ceil(scalarFields.length / FIELDS_PER_REQUEST));
  for (let groupIndex = 0; groupIndex < groupCount; groupIndex++) {
    const label =
      groupCount > 1 ? `Reading employees, part ${groupIndex + 1} of ${groupCount}` : "Reading employees";
    const batch = scalarFields.slice(groupIndex * FIELDS_PER_REQUEST, (groupIndex + 1) * FIELDS_PER_REQUEST);
    reportProgress({ label });
    await reader.readFields(api, batch, result.roster, (counts) => reportProgress({ label, ...counts }));
  }
  return result;
}
