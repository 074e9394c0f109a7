/**
 * Encodes a statement and its parameters as a multipart request body. The client would put parameters in the
 * URL, where they reach proxy logs and length limits.
 */

import type { BoundQuery } from "./engine.ts";
import { escapeText, formatParameter } from "./parameters.ts";

/** A server accepts 128 KiB per form field, and a character takes at most four bytes, also when escaped. */
const CHUNK_PATTERN = /.{1,32000}/gsu;

export function encodeMultipartQuery({ query, query_params }: BoundQuery): { type: string; body: string } {
  const fields = new Map<string, string>();
  const bind = (name: string, value: unknown): unknown =>
    fields.set(`param_${name}`, typeof value === "string" ? escapeText(value) : formatParameter(value));

  const text = query.replace(/\{(\w+):([^{}]+)\}/g, (placeholder, name: string, type: string) => {
    if (!(name in query_params)) return placeholder;
    const value = query_params[name];
    const chunks = formatParameter(value).match(CHUNK_PATTERN) ?? [];
    if (chunks.length <= 1) {
      bind(name, value);
      return placeholder;
    }
    // A longer value is sent in several parameters, which the server concatenates during planning.
    for (const [i, chunk] of chunks.entries()) bind(`${name}__${i}`, chunk);
    return `CAST(concat(${chunks.map((_, i) => `{${name}__${i}:String}`).join(", ")}) AS ${type})`;
  });
  fields.set("query", text);

  const boundary = crypto.randomUUID();
  const parts = [...fields].map(
    ([name, value]) => `--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`,
  );
  return { type: `multipart/form-data; boundary=${boundary}`, body: `${parts.join("")}--${boundary}--\r\n` };
}
