import type { ReactNode } from "react";
import type { Field } from "#lib/catalog/catalog.ts";
import { parseQuantity } from "#lib/catalog/equivalence.ts";
import { formatValueLabel, type LabelledField } from "#lib/queries/value-labels.ts";
import { parseIsoTime } from "#lib/time.ts";
import { formatDay, formatMoney } from "./format.ts";

const MAX_SHORT_LENGTH = 30;
const MAX_INLINE_LENGTH = 160;
const MAX_TOOLTIP_LENGTH = 1000;

export function truncateText(text: string, length: number = MAX_INLINE_LENGTH): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

export type DisplayField = LabelledField & Partial<Pick<Field, "type">>;

/** Formats a stored value for a page: by its label, as `9 Mar 2024` for a date, or as `85,000 USD` for money. */
export function formatDisplayValue(value: string, field?: DisplayField): string {
  if (field?.type === "date" && /^\d{4}-\d\d-\d\d$/.test(value) && parseIsoTime(value))
    return formatDay(value);
  const quantity = field?.type === "money" && !field.valueLabels && parseQuantity(value);
  return quantity ? formatMoney(quantity) : formatValueLabel(value, field);
}

/** Formats `value` for a client component that renders it with `<Value line>`, and omits what that would not show. */
export function formatLineValue(value: string, field?: DisplayField): string {
  return value && truncateText(formatDisplayValue(value, field), MAX_TOOLTIP_LENGTH);
}

interface Props {
  value: string;
  field?: DisplayField;
  /**
   * Truncates to one line, for table cells and links. Otherwise the text wraps, and a long value is
   * collapsible.
   */
  line?: boolean;
}

/** Renders a stored value with bidirectional isolation, so that it cannot reorder the surrounding text. */
export function Value({ value, field, line }: Props): ReactNode {
  if (value === "") return <span className="text-muted italic">empty</span>;
  const text = formatDisplayValue(value, field);
  if (line && text.length <= MAX_SHORT_LENGTH) return <bdi className="one-line">{text}</bdi>;
  if (line)
    return (
      <bdi title={truncateText(text, MAX_TOOLTIP_LENGTH)} className="one-line">
        {/* Table layout ignores a percentage `max-width`, so a long value needs an absolute one too. */}
        <span className="block max-w-88 truncate">{truncateText(text)}</span>
      </bdi>
    );
  if (text.length <= 2 * MAX_INLINE_LENGTH)
    return <bdi className="wrap-anywhere whitespace-pre-wrap">{text}</bdi>;
  return (
    <details className="group/value wrap-anywhere inline-block">
      <summary className="cursor-pointer list-none">
        <bdi className="group-open/value:hidden">{truncateText(text)} </bdi>
        <span className="link whitespace-nowrap group-open/value:hidden">Show all</span>
        <span className="link hidden group-open/value:inline">Show less</span>
      </summary>
      <bdi className="block max-h-80 overflow-y-auto whitespace-pre-wrap print:max-h-none">{text}</bdi>
    </details>
  );
}
