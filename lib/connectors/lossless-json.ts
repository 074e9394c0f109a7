/** Parses and serializes JSON without changing the text of a number, such as `1.10` or a 20-digit integer. */

/** Matches numbers whose text `JSON.parse` would not preserve: long, very small, -0, or with an exponent or trailing zero. */
const LOSSY_NUMBER = /[:,[]\s*(?:-0|-?(?:[\d.]{16}|[\d.]+[eE]|\d+\.\d*0(?!\d)|0\.0{6}))/;

export const MAX_JSON_DEPTH = 64;

function preserveNumber(_key: string, value: unknown, context?: { source?: string }): unknown {
  const isLossy = typeof value === "number" && context?.source && String(value) !== context.source;
  return isLossy ? JSON.rawJSON(context.source as string) : value;
}

/** Like `JSON.parse`, but returns a number that would lose its text as a `JSON.rawJSON` object. */
export function parseLosslessJson(text: string): unknown {
  // A reviver triples the parsing time, so it runs only if the text may need it.
  return LOSSY_NUMBER.test(text) ? JSON.parse(text, preserveNumber) : JSON.parse(text);
}

/** Serializes `value` with sorted keys. Throws a `RangeError` beyond `MAX_JSON_DEPTH` levels. */
export function stringifySorted(value: unknown, depth = 1): string {
  if (typeof value !== "object" || value === null || JSON.isRawJSON(value)) return JSON.stringify(value);
  if (depth >= MAX_JSON_DEPTH) throw new RangeError(`JSON is nested more than ${MAX_JSON_DEPTH} levels deep`);
  if (Array.isArray(value)) return `[${value.map((item) => stringifySorted(item, depth + 1)).join(",")}]`;
  const members = Object.entries(value)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, member]) => `${JSON.stringify(key)}:${stringifySorted(member, depth + 1)}`);
  return `{${members.join(",")}}`;
}
