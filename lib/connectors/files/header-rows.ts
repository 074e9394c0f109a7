/** Reads the rows next to a table's header: a second header row, group names above it, or labels below it. */
import { normalizeName } from "#lib/catalog/catalog.ts";
import { compileNamePattern, splitNameIntoWords } from "#lib/catalog/name-patterns.ts";
import { isOrdinaryName } from "#lib/catalog/ordinary-names.ts";
import { classifyField } from "#lib/catalog/sensitivity.ts";
import { getIdPattern } from "./footers.ts";
import { type Header, type TableRow, toHeaderText } from "./header.ts";
import type { FileOptions } from "./options.ts";
import type { ColumnDescription } from "./records.ts";

const MAX_LABEL_ROWS = 3;
const DATA_CELL = /^[\d\s.,:/+%$€£-]*\d[\d\s.,:/+%$€£-]*$|@\w+\./;
/** The cells of a row that describes each column's type or constraints. */
const SCHEMA_CELL =
  /^(string|text|(var)?char(acter)?([\W\d].*)?|int(eger)?|number|numeric|date(time)?|required|optional|mandatory|\{"ImportId".*)$/i;

/** The label of an id column. Other column names, such as "Manager", are also user names. */
const ID_LABEL = compileNamePattern({
  phrases:
    "(empl?|employee|user|person)? id, number, no, nr, code, user name, login, e mail, matric[uo]l[ae], numero",
  substrings: "nummer, kennung, номер, 番号, 工号, 编号, 사번",
});
/** The cells of a row of units, such as `$`, `(EUR)`, `hours` or `yyyy-mm-dd`. */
const UNIT_CELL =
  /^([([].+[)\]]|[-–%#\p{Sc}]|USD|EUR|GBP|CHF|h|hrs?|hours|days|weeks|months|years|[dmy]{1,4}([-./][dmy]{1,4}){2})$/iu;

export interface TableHeader {
  names: string[];
  /** The last line that belongs to the header. */
  lastLine: number;
  /** By column name. */
  descriptions: Map<string, ColumnDescription>;
  /** The lines that have text in the id column, and were read as labels. */
  labelLines: Set<number>;
}

/** Repeats each cell over the empty cells to its right, as a merged cell spans them. */
function fillRight(cells: readonly string[], length: number): string[] {
  let current = "";
  return Array.from({ length }, (_, index) => {
    current = cells[index] || current;
    return current;
  });
}

export function resolveHeaderRows(
  head: readonly TableRow[],
  header: Header,
  options: FileOptions,
): TableHeader {
  const position = head.findIndex(({ line }) => line === header.line);
  const readTexts = (row: TableRow | undefined): string[] => row?.read().cells.map(toHeaderText) ?? [];
  const idIndex = options.id?.[0] ? header.names.map(normalizeName).indexOf(normalizeName(options.id[0])) : 0;
  const below = head
    .slice(position + 1, position + 20)
    .map((row) => ({ line: row.line, cells: readTexts(row) }));
  const result: TableHeader = {
    names: header.names,
    lastLine: header.line,
    descriptions: new Map(),
    labelLines: new Set(),
  };

  if (below[0] && isSubheader(below[0].cells, header.names, idIndex)) {
    const { line, cells } = below.shift() as (typeof below)[number];
    const groups = fillRight(header.names, Math.max(cells.length, header.names.length));
    result.names = groups.map((group, index) =>
      cells[index] ? `${group} ${cells[index]}`.trim() : (header.names[index] ?? ""),
    );
    result.lastLine = line;
  } else if (head[position - 1]?.line === header.line - 1) {
    applyGroupNames(result, readTexts(head[position - 1]), options);
  }

  for (const { line, cells } of below.slice(0, MAX_LABEL_ROWS)) {
    const laterIds = below.filter((row) => row.line > line).map((row) => row.cells[idIndex] ?? "");
    const isUnitRow =
      !cells[idIndex] && cells.some(Boolean) && cells.every((cell) => !cell || UNIT_CELL.test(cell));
    if (!isUnitRow && !isLabelRow(cells, result.names, idIndex, laterIds)) break;
    result.lastLine = line;
    if (isUnitRow) continue;
    result.labelLines.add(line);
    for (const [index, name] of result.names.entries()) {
      const label = cells[index] ?? "";
      if (label && !SCHEMA_CELL.test(label))
        result.descriptions.set(name, { label, ...result.descriptions.get(name) });
    }
  }
  return result;
}

/** A second header row has no id, and names columns that the first leaves to a spanning group. */
function isSubheader(cells: readonly string[], names: readonly string[], idIndex: number): boolean {
  const namesSpannedColumn = cells.some(
    (cell, index) => cell && !names[index] && index > 0 && cells[index - 1],
  );
  return (
    !cells[idIndex] &&
    namesSpannedColumn &&
    !cells.some((cell) => DATA_CELL.test(cell) && !/^(19|20)\d\d$/.test(cell))
  );
}

/** Group names classify their columns ("Spouse" above "Name"), and qualify the names that repeat. */
function applyGroupNames(header: TableHeader, cells: readonly string[], { repeated }: FileOptions): void {
  const isTitle = cells.slice(1).every((cell) => !cell) || cells.some((cell) => /\d|:$/.test(cell));
  if (isTitle || cells.filter(Boolean).length >= header.names.filter(Boolean).length) return;
  const groups = fillRight(cells, header.names.length);
  const seenKeys = new Set<string>();
  header.names = header.names.map((name, index) => {
    const group = groups[index];
    const qualifiedName =
      name && group && !repeated && seenKeys.has(normalizeName(name)) ? `${group} ${name}` : name;
    if (group && !seenKeys.has(normalizeName(qualifiedName)))
      header.descriptions.set(qualifiedName, { group });
    seenKeys.add(normalizeName(qualifiedName));
    return qualifiedName;
  });
}

/** Skipping a real record would lose an employee, so the id cell must be a label of an id column. */
function isLabelRow(
  cells: readonly string[],
  names: readonly string[],
  idIndex: number,
  laterIds: readonly string[],
): boolean {
  const id = cells[idIndex] ?? "";
  const describesColumn = (cell: string, index: number): boolean =>
    normalizeName(cell) === normalizeName(names[index] ?? "") || SCHEMA_CELL.test(cell);
  if (!id || cells.some((cell) => DATA_CELL.test(cell))) return false;
  if (!describesColumn(id, idIndex) && (/\d/.test(id) || !ID_LABEL.test(splitNameIntoWords(id))))
    return false;
  const isLabel = (cell: string, index: number): boolean =>
    describesColumn(cell, index) || isOrdinaryName(cell) || classifyField({ names: [cell] }) !== undefined;
  const labelCount = cells.filter((cell, index) => cell && cell.length < 200 && isLabel(cell, index)).length;
  const similarIdCount = laterIds.filter((other) => getIdPattern(other) === getIdPattern(id)).length;
  const isMostlyLabels = labelCount * 2 > cells.filter(Boolean).length;
  return isMostlyLabels || (isLabel(id, idIndex) && similarIdCount * 4 < laterIds.length);
}
