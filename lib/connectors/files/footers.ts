/** Detects totals, group headings, rules and report footers at any position in a table. */
import { parseQuantity } from "#lib/catalog/equivalence.ts";
import { parseDate } from "./dates.ts";
import { type Cell, isFilled } from "./records.ts";

const TOTAL_WORD = `(?:(?:grand|sub|sous|zwischen|gesamt|end)[ -]?)?(?:total(?:s|e|es|i|t)?|totaal|totaux|sum|summe|summa|suma|somma|gesamt|insgesamt|ergebnis|razem|celkem|yhteensä|toplam|итого|всего|[合小総总]計|[合小总]计|[합소총]계)`;
const STARTS_WITH_TOTAL = new RegExp(
  String.raw`^[*\s]*(?:${TOTAL_WORD}|average|avg|count|headcount)(?![\p{L}\d])`,
  "iu",
);
/** "Total", "Dept 100 Total", "Report Totals:" or "Total for Sales", but not "Total Rewards". */
const TOTAL_LABEL = new RegExp(
  String.raw`(?:^|[\s*])${TOTAL_WORD}(?:[\s:*]*$|:| (?:for|by|of|général|general|für) )`,
  "iu",
);
/** Words for a total that are also names. */
const PERSON_NAME = /\b(sum|summ?a|somma)$/i;
const NUMERIC_CELL = /^[^\p{L}]*$|^\d[\d.,]* \p{L}+$/u;
const TIME_CELL = /^\d\d?:\d\d:\d\d(\s?[AP]M)?$/;
const RULE_CELL = /^[-=_*+: ]*$/;
const FOOTER_TEXT =
  /^(`{3}|[-=*_]{3}|©|copyright\b|(report )?(generated|exported|printed|created|downloaded|prepared|run)( on| by| at| from| date|:| \d)|(page|seite) \d|end of |(trailer|trl)$|(strictly |company |private (and|&) )?confidential|(for )?internal use|vertraulich|(source|notes?|filters?|rows|records|completion time|record count):|\(?[\d.,]+ (rows?|row\(s\)|records?|employees|people|results?|zeilen|lignes)(\W|$))/i;

/** What a table's typical rows look like. */
export interface RowProfile {
  idIndex: number;
  columnCount: number;
  idPatterns: ReadonlySet<string>;
  /** The median number of cells with letters, other than the id, up to 2. */
  textCellCount: number;
  /** The median number of filled cells. */
  filledCount: number;
  /** True if most ids contain a digit. */
  hasNumericIds: boolean;
}

/** Returns the character pattern of an id: `A9` for `E0042`, `9-9` for `17-3`. */
export function getIdPattern(id: string): string {
  return id
    .trim()
    .replace(/\p{L}+/gu, "A")
    .replace(/\d+/g, "9");
}

/** Counts the cells with letters, other than the one at `idIndex`. No rule needs a count above 2. */
function countTextCells(cells: readonly Cell[], idIndex = -1): number {
  let count = 0;
  for (let index = 0; index < cells.length && count < 2; index++) {
    const cell = cells[index];
    if (index !== idIndex && cell && !NUMERIC_CELL.test(cell.trim())) count++;
  }
  return count;
}

const getMedian = (counts: readonly number[]): number =>
  counts.toSorted((a, b) => a - b)[counts.length >> 1] ?? 0;

/** Profiles `rows`, excluding possible footers when they are a minority. */
export function profileRows(rows: readonly Cell[][], idIndex: number, columnCount: number): RowProfile {
  const textCounts = rows.map((cells) => countTextCells(cells, idIndex));
  const textCellCount = getMedian(textCounts);
  const dataRows = rows.filter(([first], index) => {
    const text = first?.trim() ?? "";
    const isSuspect =
      [STARTS_WITH_TOTAL, TOTAL_LABEL, FOOTER_TEXT].some((pattern) => pattern.test(text)) ||
      (idIndex === 0 && text.includes(":") && parseDate(text) !== undefined);
    return !isSuspect && (textCellCount === 0 || textCounts[index] !== 0);
  });
  const typicalRows = dataRows.length * 3 >= rows.length ? dataRows : rows;
  return {
    idIndex,
    columnCount,
    textCellCount,
    filledCount: getMedian(rows.map((cells) => cells.filter(isFilled).length)),
    hasNumericIds: rows.filter((cells) => /\d/.test(cells[idIndex] ?? "")).length * 2 > rows.length,
    idPatterns: new Set(typicalRows.map((cells) => getIdPattern(cells[idIndex] ?? ""))),
  };
}

/** Skipping a real record would create a false leaver, so a row with a typical id needs stronger evidence. */
export function isFooter(
  cells: readonly Cell[],
  { idIndex, columnCount, idPatterns, textCellCount }: RowProfile,
): boolean {
  const id = cells[idIndex]?.trim() ?? "";
  const hasTypicalId = id !== "" && idPatterns.has(getIdPattern(id));
  const start = cells.findIndex((cell) => cell?.trim());
  const first = cells[start]?.trim() ?? "";
  // Fast path for a typical row, whose first two text cells show that it is not a total.
  if (
    hasTypicalId &&
    !STARTS_WITH_TOTAL.test(first) &&
    !FOOTER_TEXT.test(first) &&
    countTextCells(cells) === 2
  )
    return false;

  const filled = cells.flatMap((cell) => cell?.trim() || []);
  const texts = filled.filter((cell) => !NUMERIC_CELL.test(cell));
  if (filled.length > 0 && filled.every((cell) => RULE_CELL.test(cell))) return first.length > 1;
  // `100,Total,,240` is a subtotal under a department code, but `113,Total,,` totals nothing.
  const hasAmount = cells.some((cell, index) => index !== idIndex && cell && parseQuantity(cell.trim()));
  if (
    texts.length === 1 &&
    TOTAL_LABEL.test(texts[0] as string) &&
    (!hasTypicalId ||
      (texts[0] === first
        ? /total/i.test(first)
        : textCellCount > 1 && hasAmount && !PERSON_NAME.test(texts[0] as string)))
  )
    return true;
  if (
    !hasTypicalId &&
    (STARTS_WITH_TOTAL.test(first) || TOTAL_LABEL.test(first)) &&
    texts.length <= Math.max(1, textCellCount)
  )
    return true;

  // Cognos, and so UKG, ends a page with the date, the page number and the time.
  if (filled.length <= 3 && columnCount > 3 && TIME_CELL.test(filled.at(-1) ?? "") && parseDate(first))
    return true;
  const isFooterText = FOOTER_TEXT.test(first);
  // A sentence is split at its commas into cells that start with a space.
  const isSentence = filled.length > 1 && first.includes(" ") && cells[start + 1]?.startsWith(" ") === true;
  if (isFooterText && isSentence && cells.length !== columnCount) return true;
  if (hasTypicalId) return isFooterText && filled.length === 1 && columnCount > 2;
  if (isFooterText) return isSentence || filled.length <= Math.max(1, Math.min(3, columnCount - 1));
  if (start !== idIndex || idPatterns.size === 0) return false;

  if (parseDate(first) && filled.slice(1).every((cell) => FOOTER_TEXT.test(cell))) return true;
  // A label in the id column, with nothing but numbers beside it: a group heading, or a total in another language.
  if (filled.length > 1 && (textCellCount === 0 || countTextCells(cells, idIndex) > 0)) return false;
  const patterns = [...idPatterns];
  const isWordAmongNumbers = !/\d/.test(first) && patterns.every((pattern) => pattern.includes("9"));
  const isPhrase = first.includes(" ") && !patterns.some((pattern) => pattern.includes(" "));
  return isWordAmongNumbers || isPhrase;
}

/** True for a sparse row with a word or a time among numeric ids: `jsmith,Acme,,,` is a footer or a contractor. */
export function mayBeFooter(
  cells: readonly Cell[],
  { idIndex, filledCount, hasNumericIds }: RowProfile,
): boolean {
  if (!hasNumericIds || !/^\D+$|\d:\d\d|\d\/\d\d?\/\d/.test(cells[idIndex]?.trim() ?? "")) return false;
  return cells.filter(isFilled).length <= Math.min(filledCount - 1, Math.max(3, filledCount / 2));
}
