/** The response of each endpoint, including the deviations seen in recordings of the real API. */
import {
  DATE_COLUMNS,
  getCurrentValue,
  getFieldKey,
  type SimulatedAccount,
  type SimulatedEmployee,
  type SimulatedField,
} from "./account.ts";

export interface SimulatedResponse {
  status: number;
  headers?: Readonly<Record<string, string>>;
  /** Chunks, so that a large response is never fully in memory. */
  body?: Iterable<string>;
}

/** The account and the permissions of one API key. */
export interface KeyAccess {
  account: SimulatedAccount;
  /** The fields (by `getFieldKey`) and tables that the key cannot read, or `datasets`. */
  forbidden: ReadonlySet<string>;
  /** Fields that are returned even if not requested. */
  unrequestedFields: readonly string[];
  /** A dataset page with more cells gets status 413. */
  maxCells: number;
}

function createJsonResponse(body: unknown): SimulatedResponse {
  return { status: 200, body: [JSON.stringify(body)] };
}

export function createProblemResponse(status: number, title: string, code?: string): SimulatedResponse {
  const body = [JSON.stringify({ type: "about:blank", title, status, code })];
  return { status, headers: { "content-type": "application/problem+json" }, body };
}

function createErrorResponse(status: number, message: string): SimulatedResponse {
  return { status, headers: { "x-bamboohr-error-message": message } };
}

function* streamJsonArray<T>(
  prefix: string,
  items: Iterable<T>,
  serializeItem: (item: T) => unknown,
  suffix: string,
) {
  let chunk = `${prefix}[`;
  let separator = "";
  for (const item of items) {
    chunk += separator + JSON.stringify(serializeItem(item));
    separator = ",";
    if (chunk.length < 65_536) continue;
    yield chunk;
    chunk = "";
  }
  yield `${chunk}]${suffix}`;
}

export function getMetaFields({ account }: KeyAccess): SimulatedResponse {
  const listed = account.fields.filter(({ unlisted }) => !unlisted);
  return createJsonResponse(
    listed.map(({ id, name, type, alias, deprecated }) => ({ id, name, type, alias, deprecated })),
  );
}

export function getMetaTables({ account: { fields } }: KeyAccess): SimulatedResponse {
  const aliases = [...new Set(fields.flatMap(({ table }) => table?.[0] ?? []))];
  const listColumns = (alias: string) =>
    fields.flatMap(({ id, name, type, table }) =>
      table?.[0] === alias ? { id, name, alias: table[1], type } : [],
    );
  return createJsonResponse(aliases.map((alias) => ({ alias, fields: listColumns(alias) })));
}

export function getTableRows({ account, forbidden }: KeyAccess, alias: string): SimulatedResponse {
  const columns = account.fields.filter(({ table }) => table?.[0] === alias);
  if (columns.length === 0) return createErrorResponse(404, "Table not found");
  if (forbidden.has(alias)) return createErrorResponse(403, "Insufficient permissions");
  const hidden = columns
    .filter((field) => forbidden.has(getFieldKey(field)))
    .map(({ table }) => [table?.[1], undefined]);
  const blanks = Object.fromEntries(columns.map(({ table }) => [table?.[1], null]));
  // Newest first: the API does not guarantee an order.
  function* generateRows() {
    for (const { id, tables } of account.employees)
      for (const row of tables[alias]?.toReversed() ?? [])
        yield { ...blanks, ...row, employeeId: id, ...Object.fromEntries(hidden) };
  }
  return { status: 200, body: streamJsonArray("", generateRows(), (row) => row, "") };
}

/** Formats a value as reports and datasets do. */
function formatValue(account: SimulatedAccount, employee: SimulatedEmployee, field: SimulatedField): unknown {
  const value = getCurrentValue(account, employee, field);
  if (field.type === "currency") {
    const { value: amount = "", currency = "USD" } = (value ?? {}) as Record<string, string>;
    return typeof value === "string" ? value : `${amount} ${currency}`;
  }
  if (value !== null) return value;
  if (field.type === "date") return "0000-00-00";
  if (field.type === "state") return "";
  return field.alias === "age" ? "-1" : null;
}

function buildRecord(
  { account, unrequestedFields }: KeyAccess,
  employee: SimulatedEmployee,
  columns: readonly (readonly [string, SimulatedField])[],
  lastNameFirst: RegExp,
): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (const [key, field] of columns) {
    const value = formatValue(account, employee, field);
    const isLastNameFirst = field.type === "employee" && typeof value === "string" && lastNameFirst.test(key);
    record[key] = isLastNameFirst ? value.replace(/^([^\s,]+) ([^,]+)$/, "$2, $1") : value;
  }
  for (const key of unrequestedFields) record[key] ??= employee.values[key];
  return record;
}

export function getCustomReport(
  access: KeyAccess,
  { fields: requestedNames = [] }: { fields?: string[] },
): SimulatedResponse {
  if (requestedNames.length > 400) return createErrorResponse(400, "Too many fields");
  const { account, forbidden } = access;
  const fieldsByName = new Map<string, SimulatedField>();
  for (const field of account.fields.toReversed())
    fieldsByName.set(String(field.id), field).set(getFieldKey(field), field);
  const columns = requestedNames.flatMap((name) => {
    const field = fieldsByName.get(name === "supervisor" ? "reportsTo" : name);
    if (!field || forbidden.has(getFieldKey(field))) return [];
    return [[/^\d+$/.test(name) && Number(name) % 2 === 1 ? `${name}.0` : name, field] as const];
  });
  const fields = columns.map(([id, { type, name }]) => ({ id, type, name }));
  const serializeItem = (employee: SimulatedEmployee) => ({
    id: employee.id,
    ...(employee.values.status === "Inactive" && { terminationDate: "" }),
    ...buildRecord(access, employee, columns, /./),
  });
  const prefix = `{"title":"Report","fields":${JSON.stringify(fields)},"employees":`;
  return { status: 200, body: streamJsonArray(prefix, account.employees, serializeItem, "}") };
}

const getEntityName = (tableAlias: string): string => tableAlias.replace(/^jobInfo$/, "jobInformation");

function getDatasetFieldMap({ fields }: SimulatedAccount): Map<string, SimulatedField> {
  const named = fields.flatMap((field) => {
    const { id, alias, dataset, table } = field;
    const custom = `${table && !DATE_COLUMNS[table[0]] ? "customTable" : "customField"}${id}`;
    // A standard column of a dated table is named for its entity, as in `employmentStatusComment`.
    const columnName =
      table && DATE_COLUMNS[table[0]] && !alias && !table[1].startsWith("custom")
        ? getEntityName(table[0]) + table[1].replace(/^./, (letter) => letter.toUpperCase())
        : undefined;
    const name = dataset ?? columnName ?? (alias && !alias.startsWith("custom") ? alias : custom);
    if (name === false) return [];
    return (alias === "reportsTo" ? ["supervisorName", name] : [name]).map(
      (datasetName) => [datasetName, field] as const,
    );
  });
  return new Map([["eeid", { id: 0, name: "EEID", type: "int" }], ...named]);
}

export function getDatasetFields(
  { account, forbidden }: KeyAccess,
  query: URLSearchParams,
): SimulatedResponse {
  if (forbidden.has("datasets")) return createProblemResponse(403, "Forbidden");
  const allFields = [...getDatasetFieldMap(account)].map(([name, { name: label, table }]) => ({
    name,
    label,
    parentType: table ? "table" : "page",
    parentName: table?.[0] ?? "Personal",
    entityName: (table && getEntityName(table[0])) ?? (name.startsWith("custom") ? "custom" : "personal"),
  }));
  const size = Math.min(1000, Number(query.get("page_size") ?? 500));
  const pageCount = Math.ceil(allFields.length / size);
  const page = Math.max(1, Math.min(pageCount, Number(query.get("page") ?? 1)));
  return createJsonResponse({
    pagination: {
      total_records: allFields.length,
      current_page: page,
      total_pages: pageCount,
      next_page: null,
      prev_page: null,
    },
    name: "employee",
    label: "Employee",
    fields: allFields.slice((page - 1) * size, page * size),
  });
}

export function getDatasetPage(
  access: KeyAccess,
  request: { fields?: string[]; orderBy?: string; page?: number; pageSize?: number },
): SimulatedResponse {
  const { account, forbidden, maxCells } = access;
  const { fields = [], orderBy, page = 1, pageSize = 100 } = request;
  if (forbidden.has("datasets")) return createProblemResponse(403, "Forbidden");
  if (page < 1 || pageSize < 1 || pageSize > 1000) return createProblemResponse(422, "Invalid pagination");
  if (orderBy && !fields.includes(orderBy.split(" ")[0] ?? ""))
    return createProblemResponse(400, "Bad orderBy", "UE-1001");
  const dataset = getDatasetFieldMap(account);
  const columns: [string, SimulatedField][] = [];
  for (const name of fields) {
    const field = dataset.get(name);
    if (!field || forbidden.has(getFieldKey(field)))
      return createProblemResponse(field ? 403 : 400, "A field cannot be read");
    columns.push([name, field]);
  }
  const totalItems = account.employees.length;
  if (Math.min(pageSize, totalItems) * fields.length > maxCells)
    return createProblemResponse(413, "Too much data");
  // Without `orderBy` the order is undefined, so the simulator varies it between pages.
  const direction = orderBy || page % 2 === 1 ? 1 : -1;
  const employees = account.employees
    .toSorted((a, b) => direction * (Number(a.id) - Number(b.id)))
    .slice((page - 1) * pageSize, page * pageSize);
  const totalPages = Math.ceil(totalItems / pageSize);
  const buildPageLink = (to: number) =>
    to >= 1 && to <= totalPages ? `/api/v2/datasets/employee/data?page=${to}` : undefined;
  const links = totalPages > 1 ? { prev: buildPageLink(page - 1), next: buildPageLink(page + 1) } : [];
  const suffix = JSON.stringify({ links, meta: { page, pageSize, totalPages, totalItems } }).replace(
    "{",
    ",",
  );
  const serializeItem = (employee: SimulatedEmployee) => {
    const record = buildRecord(access, employee, columns, /^supervisorName$/);
    if ("eeid" in record) record.eeid = employee.id;
    return { fields: record };
  };
  return { status: 200, body: streamJsonArray('{"data":', employees, serializeItem, suffix) };
}
