const ESCAPES: Readonly<Record<string, string>> = {
  "\t": "\\t",
  "\n": "\\n",
  "\r": "\\r",
  "'": "\\'",
  "\\": "\\\\",
};

/** Escapes a string as ClickHouse's Escaped and Quoted text formats require. */
export function escapeText(text: string): string {
  return text.replace(/[\t\n\r'\\]/g, (character) => ESCAPES[character] as string);
}

/** Returns the text that ClickHouse casts to a parameter's type. `value` is a string, number, boolean or array of those. */
export function formatParameter(value: unknown): string {
  if (!Array.isArray(value)) return typeof value === "boolean" ? String(Number(value)) : String(value);
  return `[${value.map((element) => (typeof element === "string" ? `'${escapeText(element)}'` : formatParameter(element))).join()}]`;
}
