import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getPackageRoot } from "#lib/package-root.ts";

const cache = new Map<string, string>();

function readSqlFile(file: string): string {
  let text = cache.get(file);
  if (text === undefined) {
    text = readFileSync(join(getPackageRoot(), "sql", `${file}.sql`), "utf8")
      .replace(/^\s*--(?! (?:begin (?:if|unless) \w+|end)$).*\n/gm, "")
      .trim();
    cache.set(file, text);
  }
  return text;
}

/**
 * Returns a file's SQL, with each `{{directory/name}}` replaced by that file and each `{{placeholder}}`
 * resolved through `includes`. Without `params`, all conditional lines are kept.
 */
export function getSqlText(
  file: string,
  includes: Readonly<Record<string, string>> = {},
  params?: object,
): string {
  return applyConditions(readSqlFile(file), params).replace(/\{\{([\w/-]+)\}\}/g, (_, name: string) =>
    getSqlText(includes[name] ?? name, includes, params),
  );
}

const CONDITIONAL_BLOCK = /^ *-- begin (if|unless) (\w+)\n(.*?)^ *-- end$/gms;
const CONDITIONAL_LINE = /^(.*) -- (if|unless) (\w+)$/gm;

/**
 * Omits a line that ends with `-- if NAME`, or the lines between `-- begin if NAME` and `-- end`, if that parameter is
 * false, 0 or empty. `unless` is the reverse, and also keeps the lines if the parameter is missing. The engine plans a
 * condition even if it is constant, which would take longer than running most statements of a page.
 */
export function applyConditions(text: string, params?: object): string {
  const isKept = (keyword: string, name: string): boolean => {
    const value = (params as Record<string, unknown> | undefined)?.[name];
    if (params && keyword === "if" && value === undefined)
      throw new Error(`The parameter ${name} has no value.`);
    return !params || Boolean(Array.isArray(value) ? value.length : value) === (keyword === "if");
  };
  return text
    .replace(CONDITIONAL_BLOCK, (_, keyword: string, name: string, lines: string) =>
      isKept(keyword, name) ? lines : "",
    )
    .replace(CONDITIONAL_LINE, (_, line: string, keyword: string, name: string) =>
      isKept(keyword, name) ? line : "",
    )
    .trim();
}

export function listSqlFiles(directory: string): string[] {
  return readdirSync(join(getPackageRoot(), "sql", directory))
    .map((name) => name.replace(/\.sql$/, ""))
    .sort();
}
