/** Recognizes the columns that give a dated row's validity, deletion and order. They are not fields. */
import { splitNameIntoWords } from "#lib/catalog/name-patterns.ts";

export type HistoryRole = "start" | "end" | "deleted" | "sequence" | "metadata";

/** Tested against a name's words without spaces. */
const ROLE_PATTERNS: readonly (readonly [HistoryRole, RegExp])[] = [
  ["start", /^(dbtvalidfrom|fivetranstart)$/],
  [
    "end",
    /^((dbt|dw|scd|row|record|sys|meta)?(valid(ity)?|eff(ective)?)(to|until|thru|through|end)(date|dt|at|ts|time)?|fivetranend|(row|record|sys|scd)end(date|time|at)?|gultigbis)$/,
  ],
  [
    "deleted",
    /^(dbt|fivetran|sdc|abcdc|dw|scd|row|record)?(is)?(hard|soft)?deleted(flag|at|ind)?$|^deleteflag$/,
  ],
  ["sequence", /^(eff(ective)?)?seq(uence)?(no|nr|num|number)?$/],
  ["metadata", /^(dbt(scdid|updatedat)|fivetran\w+|(is)?current(flag|row|record|ind)?|scdid)$/],
];
/** Pairs that name a period's two ends, so that `Start Date` identifies `End Date`. */
const END_WORDS: readonly (readonly [RegExp, string])[] = [
  [/from|since/, "(to|until|thru|through)"],
  [/start|beginn?|beg/, "(ende?|eind|stop)"],
  [/debut|inicio|inizio|desde/, "(fine?|fim|hasta)"],
  [/von|ab$/, "bis"],
];

const toKey = (name: string): string => splitNameIntoWords(name).replaceAll(" ", "");

/** `timeColumn` is the value of `--at-column`. */
export function getHistoryRole(name: string, timeColumn: string): HistoryRole | undefined {
  const [key, timeKey] = [toKey(name), toKey(timeColumn)];
  const isPairedEnd = END_WORDS.some(
    ([start, end]) => start.test(timeKey) && new RegExp(`^${timeKey.replace(start, end)}$`).test(key),
  );
  return isPairedEnd ? "end" : ROLE_PATTERNS.find(([, pattern]) => pattern.test(key))?.[0];
}
