/** Converts the `where` URL parameter to query conditions. */
import { formatDay, formatNumber } from "#components/ui/format.ts";
import { parseAsDay } from "#components/ui/url-params.ts";
import type { Field } from "#lib/catalog/catalog.ts";
import { type Condition, isNumericField } from "#lib/queries/entities/history-conditions.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { type Operator, parseFilterKey } from "./params.ts";

interface ParsedCondition {
  /** The element of `where`. */
  key: string;
  field: Field;
  operator: Operator;
  condition: Condition;
  /** The operand, if it is a value of the field. */
  value?: string;
  /** Any other operand, formatted for display. */
  text?: string;
}

/** Returns the kind of range that applies to `field`, if any. */
export function getRangeType(field: Field): "number" | "date" | undefined {
  if (isNumericField(field)) return "number";
  return field.type === "date" || field.type === "datetime" ? "date" : undefined;
}

function formatRange(start?: string, end?: string): string {
  if (start && end) return `${start} – ${end}`;
  return start ? `${start} or more` : end ? `up to ${end}` : "any";
}

function parseOperand(
  field: Field,
  operator: string,
  operand: string,
): Pick<ParsedCondition, "condition" | "value" | "text"> | undefined {
  const { name } = field;
  if (operator === "not" || operator === "ever")
    return {
      condition: { field: name, operator: operator === "not" ? "is_not" : "was_ever", values: [operand] },
      value: operand,
    };
  if (operator === "counts")
    return { condition: { field: name, operator: "counts_as", group: operand }, value: operand };
  const [start = "", end = "", unit] = operand.split("~");
  if (operator === "range" && getRangeType(field) === "number") {
    const [min, max] = [start, end].map((text) =>
      text !== "" && Number.isFinite(Number(text)) ? Number(text) : undefined,
    );
    const range = formatRange(
      ...[min, max].map((limit) => (limit === undefined ? undefined : formatNumber(limit))),
    );
    return {
      condition: { field: name, operator: "between", min, max, unit },
      text: `${range} ${unit ?? ""}`.trim(),
    };
  }
  const [from, to] = [start, end].map((text) => parseAsDay.parse(text) ?? undefined);
  const text = formatRange(from && formatDay(from), to && formatDay(to)).replace("or more", "or later");
  if (operator === "changed")
    return { condition: { field: name, operator: "changed_during", from, to }, text };
  if (operator === "range") return { condition: { field: name, operator: "date_between", from, to }, text };
  return operator === "unchanged" && from
    ? { condition: { field: name, operator: "unchanged_since", from }, text: formatDay(from) }
    : undefined;
}

/** Drops invalid keys, and those of unknown fields and of fields that the viewer may not read. */
export function parseConditions({ fields }: QueryContext, keys: readonly string[]): ParsedCondition[] {
  return [...new Set(keys)].flatMap((key) => {
    const { id, value } = parseFilterKey(key);
    const [, operator = "", operand = ""] = /^(\w+):(.*)$/s.exec(value) ?? [];
    const field = fields.find((candidate) => candidate.id === id);
    const parsed = field && parseOperand(field, operator, operand);
    return parsed ? { key, field, operator: operator as Operator, ...parsed } : [];
  });
}

/** Several "was ever" values of one field are alternatives, like several "is" values. */
export function mergeConditions(parsed: readonly ParsedCondition[]): Condition[] {
  const groups = Map.groupBy(parsed, ({ key, field, condition }) =>
    "values" in condition ? `${field.id} ${condition.operator}` : key,
  );
  return [...groups.values()].map((group) => {
    const { condition } = group[0] as ParsedCondition;
    return "values" in condition
      ? {
          ...condition,
          values: group.flatMap((other) => ("values" in other.condition ? other.condition.values : [])),
        }
      : condition;
  });
}
