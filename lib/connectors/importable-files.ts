/** True if a directory entry should be imported: it has a supported extension and is not hidden or an Excel lock file. */
export function isImportableFileName(name: string): boolean {
  // A .txt or .html file without a year in its name is probably not an export.
  return /^(?![.~]).*(\.(csv|tsv|psv|tab|xls[xmb]?|ods|jsonl?|ndjson|zip|gz)|\d{4}.*\.(txt|dat|xml|html?|mht(ml)?))$/i.test(
    name,
  );
}
