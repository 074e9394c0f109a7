/** Formats the cells and styles of an XLSX sheet. */
import { parseQuantity } from "#lib/catalog/equivalence.ts";
import { DAY_MS, parseIsoTime } from "#lib/time.ts";
import type { CellType } from "./row-stream.ts";

/** Excel reports a file with a longer cell as corrupt. */
const MAX_CELL_LENGTH = 32_767;
const TRUNCATION_NOTE = "… (truncated; the CSV export has the whole value)";
/** A double represents this many decimal digits exactly. */
const MAX_DIGITS = 15;
/** Excel loads about 200 custom number formats. */
const MAX_FORMATS = 150;
/** Day 0 of Excel's serial dates. They are off by one before March 1900. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);
const MIN_SERIAL_TIME = Date.UTC(1900, 2, 1);

export const HEADER_STYLE = 1;
const FIRST_FORMAT_STYLE = 2;
const FIRST_CUSTOM_FORMAT_ID = 164;

const XML_ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** A reader decodes `_xHHHH_` as one character, so an underscore that starts such a sequence is escaped too. */
const ESCAPED_CHARACTERS = /[&<>"\uFFFE\uFFFF]|[^\P{Cc}\t\n]|_(?=x[\da-fA-F]{4})/gu;

function escapeText(text: string): string {
  return text.replace(
    ESCAPED_CHARACTERS,
    (character) =>
      XML_ENTITIES[character] ?? `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
  );
}

/** Formats a text cell, which a spreadsheet never evaluates as a formula or converts to a number. */
export function formatCell(reference: string, text: string, style?: number): string {
  const shown =
    text.length > MAX_CELL_LENGTH
      ? text.slice(0, MAX_CELL_LENGTH - TRUNCATION_NOTE.length) + TRUNCATION_NOTE
      : text;
  return `<c r="${reference}"${style ? ` s="${style}"` : ""} t="inlineStr"><is><t xml:space="preserve">${escapeText(shown)}</t></is></c>`;
}

/** Returns the number and number format that show `value` without loss, if there are any. */
function toFormattedNumber(value: string, type: CellType): [number: string, format: string] | undefined {
  if (type === "text") return undefined;
  if (type === "datetime") {
    const time = parseIsoTime(value)?.at ?? -Infinity;
    const format = time % DAY_MS === 0 ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss";
    return time < MIN_SERIAL_TIME ? undefined : [String((time - SERIAL_EPOCH) / DAY_MS), format];
  }
  const { amount = "", unit } = parseQuantity(value) ?? {};
  const [, whole, fraction = ""] = /^-?(0|[1-9]\d*)(?:\.(\d+))?$/.exec(amount) ?? [];
  if (!whole || whole.length + fraction.length > MAX_DIGITS) return undefined;
  const digits = fraction ? `0.${"0".repeat(fraction.length)}` : "0";
  if (unit === "%") return [`${amount}E-2`, `${digits}%`];
  return [amount, unit ? `#,##${digits} "${unit}"` : digits];
}

/** Collects the number formats of a sheet as its cells are formatted. */
export class CellStyles {
  private readonly formatIndexes = new Map<string, number>();

  formatTypedCell(reference: string, value: string, type: CellType): string {
    const [number, format] = toFormattedNumber(value, type) ?? [];
    if (!format || (this.formatIndexes.size >= MAX_FORMATS && !this.formatIndexes.has(format)))
      return formatCell(reference, value);
    const index = this.formatIndexes.getOrInsert(format, this.formatIndexes.size);
    return `<c r="${reference}" s="${FIRST_FORMAT_STYLE + index}"><v>${number}</v></c>`;
  }

  /** Returns the content of `styleSheet`: the default style, the header style, and one style per number format. */
  format(): string {
    const formats = [...this.formatIndexes].map(([code, index]) => ({
      code,
      id: FIRST_CUSTOM_FORMAT_ID + index,
    }));
    const numberFormats = formats.map(
      ({ code, id }) => `<numFmt numFmtId="${id}" formatCode="${escapeText(code)}"/>`,
    );
    const styles = formats.map(({ id }) => `<xf numFmtId="${id}" applyNumberFormat="1"/>`);
    const font = '<sz val="11"/><name val="Calibri"/>';
    return `${formats.length > 0 ? `<numFmts count="${formats.length}">${numberFormats.join("")}</numFmts>` : ""}
<fonts count="2"><font>${font}</font><font><b/>${font}</font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="${FIRST_FORMAT_STYLE + formats.length}"><xf numFmtId="0"/><xf numFmtId="0" fontId="1" applyFont="1"/>${styles.join("")}</cellXfs>`;
  }
}
