"use client";

import { ChevronLeft, ListFilter } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "#components/ui/button.tsx";
import { inputClass, TextField } from "#components/ui/form-field.tsx";
import { type Choice, PickList, toggleItem } from "#components/ui/pick-list.tsx";
import { Popover } from "#components/ui/popover.tsx";
import { useUrlState } from "#components/ui/url-state.tsx";
import { useLookup } from "#components/ui/use-lookup.ts";
import {
  buildDirectoryPath,
  directoryParams,
  OPERATOR_LABELS,
  type Operator,
  toConditionKey,
  toFilterKey,
} from "./params.ts";

interface FilterField extends Choice {
  name: string;
  rangeType?: "number" | "date";
}

/** A two-step menu: select a field, then a condition on it. */
export function FilterPicker({
  collection,
  fields,
}: {
  collection: string;
  fields: FilterField[];
}): ReactNode {
  const [open, setOpen] = useState(false);
  const [field, setField] = useState<FilterField>();
  const [operator, setOperator] = useState<Operator | "is">("is");
  const selectField = (key: string): void => {
    const selected = fields.find((other) => other.key === key);
    setField(selected);
    setOperator(selected?.rangeType ? "range" : "is");
  };
  const onOpenChange = (isOpen: boolean): void => {
    setOpen(isOpen);
    if (isOpen) setField(undefined);
  };
  return (
    <Popover label="Filter" icon={ListFilter} open={open} onOpenChange={onOpenChange}>
      {field ? (
        <>
          <div className="flex items-center gap-1 border-b p-1">
            <button
              type="button"
              onClick={() => setField(undefined)}
              className="menu-item min-w-0 font-medium"
            >
              <ChevronLeft />
              <span className="sr-only">Back from </span>
              <bdi className="truncate">{field.label}</bdi>
            </button>
            <select
              aria-label="Condition"
              value={operator}
              onChange={(event) => setOperator(event.currentTarget.value as Operator)}
              className={`${inputClass} field-sizing-content shrink-0 px-1.5!`}
            >
              {Object.entries({ is: "is", ...OPERATOR_LABELS })
                .filter(([key]) => key !== "counts" && (key !== "range" || field.rangeType))
                .map(([key, label]) => (
                  <option key={key} value={key}>
                    {label}
                  </option>
                ))}
            </select>
          </div>
          {operator === "is" || operator === "not" || operator === "ever" ? (
            <Values collection={collection} field={field} operator={operator} />
          ) : (
            <RangeForm key={operator} field={field} operator={operator} onApplied={() => setOpen(false)} />
          )}
        </>
      ) : (
        <PickList label="Find a field" choices={fields} onPick={selectField} />
      )}
    </Popover>
  );
}

function Values({
  collection,
  field,
  operator,
}: {
  collection: string;
  field: FilterField;
  operator: "is" | "not" | "ever";
}): ReactNode {
  const [params, setUrl] = useUrlState(directoryParams);
  const [text, setText] = useState("");
  // `params` includes changes that are still loading. A field's counts do not depend on its own filter, so the
  // parameters are frozen at mount.
  const [pageQuery] = useState(() => buildDirectoryPath(collection, params).split("?")[1] ?? "");
  // "Was ever" also offers the values that nobody has any more, which only the changes contain.
  const {
    data: choices,
    failed,
    pending,
  } = useLookup<Choice[]>(
    operator === "ever"
      ? `/lookup/facet?${new URLSearchParams({ collection, facet: "new", field: field.name, openings: "true", text, known: params.known ?? "" })}`
      : `/lookup/values?${new URLSearchParams({ collection, field: field.key, text })}&${pageQuery}`,
  );
  const param = operator === "is" ? "is" : "where";
  const toKey = (value: string): string =>
    operator === "is"
      ? toFilterKey(Number(field.key), value)
      : toConditionKey(Number(field.key), operator, value);
  const loadingNote = failed ? "The values could not be read. Reload the page and try again." : "Counting…";
  return (
    <PickList
      label="Find a value"
      choices={
        choices?.map(({ key, label, count }) => ({
          key,
          label,
          count: operator === "ever" ? undefined : count,
          checked: params[param].includes(toKey(key)),
        })) ?? []
      }
      onSearch={setText}
      isStale={pending}
      onPick={(value) => setUrl({ [param]: toggleItem(params[param], toKey(value)) })}
      note={choices ? undefined : loadingNote}
    />
  );
}

function RangeForm({
  field,
  operator,
  onApplied,
}: {
  field: FilterField;
  operator: Operator;
  onApplied(): void;
}): ReactNode {
  const [{ where }, setUrl] = useUrlState(directoryParams);
  const isNumeric = operator === "range" && field.rangeType === "number";
  const labels = operator === "unchanged" ? ["Since"] : isNumeric ? ["At least", "At most"] : ["From", "To"];
  const applyCondition = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const operands = new FormData(event.currentTarget).getAll("operand").map(String);
    const otherKeys = where.filter((key) => !key.startsWith(toConditionKey(Number(field.key), operator)));
    setUrl({ where: [...otherKeys, toConditionKey(Number(field.key), operator, ...operands)] });
    onApplied();
  };
  return (
    <form onSubmit={applyCondition} className="grid gap-3 p-3">
      {labels.map((label, index) => (
        <TextField
          key={label}
          label={label}
          name="operand"
          autoFocus={index === 0 && operator === "range"}
          required={labels.length === 1}
          {...(isNumeric ? { type: "number", step: "any" } : { type: "date", max: "9999-12-31" })}
        />
      ))}
      <Button type="submit" tone="primary">
        Apply
      </Button>
    </form>
  );
}
