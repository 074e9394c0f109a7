/**
 * Binds parameters for the embedded engine. chdb's own binding is not safe across connections, so chdb
 * serializes all statements that use it, and a page would wait behind a rebuild.
 */

import type { BoundQuery } from "./engine.ts";
import { formatParameter } from "./parameters.ts";

/**
 * Replaces each placeholder with a typed constant. Values are hex-encoded, so they cannot be parsed as SQL.
 */
export function inlineParameters({ query, query_params }: BoundQuery): string {
  return query.replace(/\{(\w+):([\w()]+)\}/g, (_, name: string, type: string) => {
    const value = query_params[name];
    if (value === undefined || value === null) throw new Error(`The parameter ${name} has no value.`);
    const text = formatParameter(value);
    if (type === "Identifier") {
      if (!/^\w+$/.test(text)) throw new Error(`The parameter ${name} is not a valid identifier.`);
      return `\`${text}\``;
    }
    const literal = `x'${Buffer.from(text).toString("hex")}'`;
    return type === "String" ? literal : `CAST(${literal}, '${type}')`;
  });
}
