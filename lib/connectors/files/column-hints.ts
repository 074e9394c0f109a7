/**
 * Hints about a column's values, derived from its name. Unlike the values, the name is stable across files.
 */

import { normalizeName } from "#lib/catalog/catalog.ts";
import { inferTypeFromName } from "#lib/catalog/field-types.ts";
import { compileNamePattern, splitNameIntoWords } from "#lib/catalog/name-patterns.ts";
import { hasRoleName } from "#lib/catalog/role-names.ts";
import { type DateContext, DEFAULT_MAX_YEAR } from "./dates.ts";
import { getHistoryRole } from "./history-columns.ts";
import type { FileOptions } from "./options.ts";
import type { RecordSource } from "./records.ts";

export interface ColumnHints {
  /** Values are identifiers: periods and commas in them are not number separators. */
  isCode: boolean;
  /** A plain number may be a serial or compact date. */
  isDate: boolean;
  /** Space-separated digit groups form one number, not a phone number. */
  isMoney: boolean;
  /** The column is listed in `--amounts`, so trailing zeros in a fraction are insignificant. */
  isAmount: boolean;
  /** How to parse the column's dates. */
  dateContext: DateContext;
}

const CODES =
  /\b(ids?|codes?|no|nr|num|number|phone|tel|mobile|fax|zip|postal|postcode|version|ip|account|ref)\b/;
/** The last word decides, because "Grade since" and "ID expiry" hold dates. */
const SEGMENTED_CODES =
  /(\b(id|code|cd|no|nr|num|number|key|ref|version|account|acct|gl|wbs|segment|project|position|job|grade|department|dept|unit|location|room|seat|desk)( \d)?|cost cent(er|re)|nummer|stelle|konto|projekt)$/;
const DATES =
  /^(date|fecha|datum|data d[aeio]|дата)( |$)|(\bdate|(birth|hire|start|end|term)date|datum|\bdt|\bdo[bj]|\bbirthday|^hired( on)?|^(effdt|begda|endda|gbdat|eintritt|austritt)|(年月|入社|退職|退社)日|日期|日付)$/;
/** "Login" alone may be a user's number. */
const EVENT_TIMES =
  /^((last )?(created|updated|modified|changed|started|joined|terminated)|last (seen|log ?(in|on)))( (at|on|time))?$|^(valid|effective) (from|to|until)$|\btimestamp$/;
const BIRTH_DATE = compileNamePattern({
  phrases: "dob, d o b, born, gbdat",
  substrings:
    "birth, geburt, geboorte, naissance, nacimiento, nascimento, nascita, urodzeni, fodelse, 生年, 出生, рождени",
});
const FUTURE_DATE = compileNamePattern({
  substrings: "expir, retire, pension, renewal, valid (to|until), ablauf, rente",
});
/** "Paid to date" and "Salary at hire date" contain amounts, not dates. */
const AS_OF_DATE = /. (to|at|on|of|by|since|until) (\w+ )?date$/i;

export function getDateContext(name: string): DateContext {
  const words = splitNameIntoWords(name);
  const isDateColumn =
    hasRoleName(name, ["hireDate", "rehireDate", "terminationDate"]) ||
    ((DATES.test(words) || EVENT_TIMES.test(words)) && !AS_OF_DATE.test(words));
  return { isDateColumn, isCodeColumn: !isDateColumn && SEGMENTED_CODES.test(words) };
}

/** A birth date is never after its file, and an expiry date is rarely last century. */
function getMaxYear(words: string, fileYear: number): number {
  if (BIRTH_DATE.test(words)) return fileYear;
  return FUTURE_DATE.test(words) ? 2069 : DEFAULT_MAX_YEAR;
}

export function getColumnHints(
  name: string,
  format: RecordSource["format"],
  options: FileOptions,
  fileYear: number,
): ColumnHints {
  const [key, words] = [normalizeName(name), splitNameIntoWords(name)];
  const isAmount = options.amounts?.some((amount) => normalizeName(amount) === key) ?? false;
  const { atColumn, snapshotColumn } = options;
  const isTimeColumn = key === normalizeName(atColumn ?? snapshotColumn ?? "");
  const { isDateColumn = false, isCodeColumn } = isTimeColumn ? { isDateColumn: true } : getDateContext(name);
  return {
    isCode: !isAmount && CODES.test(words),
    isDate: !isAmount && format !== "json" && isDateColumn,
    isMoney: isAmount || inferTypeFromName(name) === "money",
    isAmount,
    dateContext: {
      maxYear: getMaxYear(words, fileYear),
      isDateColumn,
      isCodeColumn,
      isRowTime: isTimeColumn || (atColumn !== undefined && getHistoryRole(name, atColumn) !== undefined),
    },
  };
}
