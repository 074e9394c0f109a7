/** Infers a field's type from its name and values. The result does not depend on the order of imports. */
import type { Catalog, Field, FieldType, InferredType, Layout } from "./catalog.ts";
import { parseQuantity } from "./equivalence.ts";
import { compileNamePattern, splitNameIntoWords } from "./name-patterns.ts";
import { hasRoleName } from "./role-names.ts";

/** Numbers in these fields are identifiers: grade 1.10 is not grade 1.1. */
const CODE_NAME = compileNamePattern({
  phrases: `id, code, cd, no, nr, num, number, key, ref, reference, phone, tel, mobile, fax, ext, extension, zip, postal, postcode,
    version, release, revision, build, ip, account, grade, level, band, step, tier, rank, class, cost cent(er|re), room, section,
    chapter, clause, wbs, sku, niveau, nivel, livello, echelon, grado, schaal, trede, codigo, codice, numero, matricule, plz`,
  wholeNames: `(pay|salary|wage)? (scale|group|range|point), (home)? (department|dept|division|team|unit|location|office|site|building),
    floor, desk, seat, position, job, title, name, manager, supervisor, company, status`,
  substrings:
    "nummer, stufe, gruppe, kostenstelle, telefon, 番号, コード, 等級, 号俸, 编号, 代码, 等级, 级别, 번호, 등급, код, номер",
});
/** A unit in the name overrides a code word: "Step Amount", "Number of Hours". */
const QUANTITY_NAME =
  /\b(amount|amt|rate|salary|midpoint|minimum|maximum|min|mid|max|hours|count|percent|pct)$|^(number|no|num) of\b/;
const MONEY_NAME = compileNamePattern({
  phrases: `wage, pay, bonus, commission, income, earning, amount, amt, price, cost, budget, revenue, gross, net, allowance,
    compensation, sal, (hourly|daily|day|annual|overtime|base|regular|bill) rate, montant, importe, sueldo, loon`,
  substrings:
    "salar, gehalt, lohn, entgelt, betrag, salaire, stipendio, wynagrodzeni, 給, 工资, 薪, 급여, оклад, зарплат",
});
const PERCENT_NAME = compileNamePattern({
  phrases: "percent, pct, percentage, fte",
  substrings: "prozent, pourcent, porcent",
});
const LIST_NAME = compileNamePattern({
  wholeNames: "tags, skills, languages, certifications, groups, teams, roles, labels",
});

const VALUE_PATTERNS: readonly (readonly [FieldType, RegExp])[] = [
  ["date", /^(1[89]|2[01])\d\d-[01]\d-[0-3]\d$|^\d{4}-12-31$/],
  ["datetime", /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/],
  ["time", /^\d\d?:\d\d(:\d\d(\.\d+)?)?\s?([ap]m)?$/i],
  ["boolean", /^(true|false|yes|no|y|n|wahr|falsch|vrai|faux|verdadero|falso)$/i],
  ["code", /^0\d+(\.\d+)*$|^\d{16,}$|^\d+(\.\d+){2,}$/],
];

/** When values or imports disagree, the earliest of these types applies. */
const PRECEDENCE: readonly InferredType[] = [
  "amount",
  "code",
  "money",
  "annual",
  "percent",
  "datetime",
  "date",
  "time",
  "number",
  "boolean",
  "list",
  "text",
];

function getValueType(value: string): FieldType {
  const type = VALUE_PATTERNS.find(([, pattern]) => pattern.test(value))?.[0];
  if (type) return type;
  const unit = parseQuantity(value)?.unit;
  if (unit === undefined) return "text";
  return /^($|\/)/.test(unit) ? "number" : unit.startsWith("%") ? "percent" : "money";
}

/** SuccessFactors and PostgreSQL write true and false as `t` and `f`. Beside other letters, `t` is a code such as "terminated". */
function areLetterFlags(values: readonly string[]): boolean {
  return /^(t|f,t|F,T)$/.test([...new Set(values)].sort().join());
}

/**
 * Infers a type from a field's name and a sample of its non-empty values, with dates in ISO form. Returns
 * `undefined` for an empty sample.
 */
export function inferFieldType(name: string, values: readonly string[]): FieldType | undefined {
  if (values.length === 0) return undefined;
  const words = splitNameIntoWords(name);
  const valuesByType = Map.groupBy(values, getValueType);
  const isMajority = (...types: FieldType[]): boolean =>
    types.reduce((sum, type) => sum + (valuesByType.get(type)?.length ?? 0), 0) * 2 >= values.length;

  if (isMajority("date", "datetime")) return valuesByType.has("datetime") ? "datetime" : "date";
  if (isMajority("time")) return "time";
  if (isMajority("boolean") || areLetterFlags(values)) return "boolean";
  if (!isMajority("number", "money", "percent", "code")) return LIST_NAME.test(words) ? "list" : "text";
  if (isMajority("percent")) return "percent";
  if (CODE_NAME.test(words) && !QUANTITY_NAME.test(words)) return "code";
  if (PERCENT_NAME.test(words) || valuesByType.has("percent")) return "percent";
  if (MONEY_NAME.test(words) || valuesByType.has("money")) return "money";
  return valuesByType.has("code") ? "code" : "number";
}

/** Returns the `InferredType` that `values` of `type` have, if it is more specific. */
export function narrowType(type: FieldType, values: readonly string[]): InferredType {
  if (type === "text" && values.every((value) => /^(bi|semi)?\W?(week|fortnight|month)ly$/i.test(value)))
    return "schedule";
  if (type !== "money") return type;
  const amounts = values.map((value) => Number(parseQuantity(value)?.amount)).filter((amount) => amount > 0);
  amounts.sort((a, b) => a - b);
  // A smaller minimum can be an hourly rate, and a smaller median a monthly salary.
  return Number(amounts[0]) >= 1000 && Number(amounts[amounts.length >> 1]) >= 15_000 ? "annual" : type;
}

/** For a column whose values start after the sample. */
export function inferTypeFromName(name: string): FieldType | undefined {
  const words = splitNameIntoWords(name);
  if (/\b(date|datum)$/.test(words)) return "date";
  if (CODE_NAME.test(words) && !QUANTITY_NAME.test(words)) return undefined;
  return PERCENT_NAME.test(words) ? "percent" : MONEY_NAME.test(words) ? "money" : undefined;
}

export function combineTypes(types: readonly (InferredType | undefined)[]): FieldType {
  const type = PRECEDENCE.find((candidate) => types.includes(candidate)) ?? "text";
  return type === "amount" || type === "annual" ? "money" : (type as FieldType);
}

/** A manager's id `00184` is the person `184`, unless the collection has two people with such ids. */
export function comparesAsNumber(
  { name, type, adminType }: Field,
  { distinctVariantSets = [] }: Pick<Catalog, "distinctVariantSets">,
): boolean {
  return type === "code" && !adminType && distinctVariantSets.length === 0 && hasRoleName(name, ["manager"]);
}

/** Sets each field's `type`: the admin's, else the source's, else the one inferred from `activeLayouts`. */
export function resolveFieldTypes(catalog: Catalog, activeLayouts: readonly Layout[]): Catalog {
  const fields = catalog.fields.map(
    ({ isNumericCode: _isNumericCode, ...field }): Field => ({
      ...field,
      type:
        field.adminType ??
        field.sourceType ??
        combineTypes(activeLayouts.map(({ types }) => types?.[field.id])),
    }),
  );
  // A merge group is compared under its target's type, so the target's type covers every member's values.
  for (const { mergedInto, type } of fields) {
    const target = mergedInto ? fields[mergedInto - 1] : undefined;
    if (target && !target.adminType) target.type = combineTypes([target.type, type]);
  }
  for (const field of fields) if (comparesAsNumber(field, catalog)) field.isNumericCode = true;
  return { ...catalog, fields };
}
