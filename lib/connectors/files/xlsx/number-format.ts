/**
 * Formats numeric cells. A workbook stores dates, codes and amounts as numbers, and the number format
 * distinguishes them.
 */
import { convertSerialDate } from "../dates.ts";
import { formatPlainNumber } from "../numbers.ts";

export type CellFormatter = (stored: string) => string;

/** Returns a simplified format code for a built-in number format id (ECMA-376, 18.8.30). */
export function getBuiltInFormat(id: number): string {
  if ([2, 4, 7, 8, 39, 40, 43, 44].includes(id)) return "0.00";
  if ([18, 19, 20, 21, 32, 33, 45, 46, 47].includes(id)) return "h:mm:ss";
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "yyyy-mm-dd" : "";
}

/** Creates a formatter that may add zeros, as in `00042` or `12.50`, but never rounds or adds a unit. */
export function createCellFormatter(format: string, from1904: boolean): CellFormatter {
  const section = format.replace(/"[^"]*"|\[(?![hms]+\])[^\]]*\]|[_*].|general/gi, "").split(";")[0] ?? "";
  const code = section.replace(/\\./g, "");
  if (/[yd]|mmm/i.test(code)) return (stored) => convertSerialDate(Number(stored), from1904) ?? stored;
  if (/[hs]/i.test(code)) return (stored) => formatTime(Number(stored)) ?? stored;
  const mask = section.replaceAll("\\", "");
  if (/^0[0 -]*0$/.test(mask)) return (stored) => applyDigitMask(formatNumber(stored), mask);
  const decimals = /[%e]/i.test(code) ? 0 : (/\.(0+)/.exec(code)?.[1]?.length ?? 0);
  return decimals === 0 ? formatNumber : (stored) => padDecimals(formatNumber(stored), decimals);
}

function formatNumber(stored: string): string {
  const value = Number(stored);
  if (/^-?\d+$/.test(stored) || !Number.isFinite(value)) return stored;
  // Removes floating-point error beyond 15 digits, as in 0.30000000000000004, which Excel does not display.
  const rounded = Number(value.toPrecision(15));
  return formatPlainNumber(rounded === Number(value.toPrecision(12)) ? rounded : value);
}

function padDecimals(number: string, decimals: number): string {
  const [whole, fraction = ""] = number.split(".");
  return `${whole}.${fraction.padEnd(decimals, "0")}`;
}

function applyDigitMask(number: string, mask: string): string {
  const digitCount = mask.replace(/[^0]/g, "").length;
  if (!/^\d+$/.test(number) || number.length > digitCount) return number;
  const digits = [...number.padStart(digitCount, "0")];
  return mask.replace(/0/g, () => digits.shift() as string);
}

function formatTime(days: number): string | undefined {
  if (!(days >= 0)) return undefined;
  const seconds = Math.round(days * 86_400);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}
