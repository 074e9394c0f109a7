"use client";

import { Columns3 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "#components/ui/button.tsx";
import { type Choice, PickList, toggleItem } from "#components/ui/pick-list.tsx";
import { Popover } from "#components/ui/popover.tsx";
import { useUrlState } from "#components/ui/url-state.tsx";
import type { Milestone } from "#lib/queries/entities/get-milestones.ts";
import { directoryParams, MAX_COLUMN_COUNT, MILESTONE_LABELS } from "./params.ts";

export function ColumnPicker({
  fields,
  visibleColumns,
  milestones,
}: {
  fields: Choice[];
  visibleColumns: number[];
  milestones: Milestone[];
}): ReactNode {
  const [{ columns, computed, page }, setUrl] = useUrlState(directoryParams);
  const selectedColumns = columns ?? visibleColumns;
  // Selected columns are sorted first only when the list opens, so that rows do not move under the pointer.
  const [leadingColumns, setLeadingColumns] = useState(visibleColumns);
  const getRank = ({ key }: Choice): number =>
    leadingColumns.includes(Number(key)) ? leadingColumns.indexOf(Number(key)) : leadingColumns.length;
  const toggleColumn = (key: string): void => {
    const milestone = milestones.find((other) => other === key);
    if (milestone) {
      setUrl({ computed: toggleItem(computed, milestone), page });
      return;
    }
    const next = toggleItem(selectedColumns, Number(key));
    if (next.length <= MAX_COLUMN_COUNT) setUrl({ columns: next, page });
  };
  return (
    <Popover
      label="Columns"
      icon={Columns3}
      align="end"
      onOpenChange={(open) => open && setLeadingColumns(selectedColumns)}
    >
      <PickList
        label="Find a column"
        choices={[
          ...milestones.map((key) => ({
            key,
            label: MILESTONE_LABELS[key],
            checked: computed.includes(key),
          })),
          ...fields
            .toSorted((a, b) => getRank(a) - getRank(b))
            .map((field) => ({ ...field, checked: selectedColumns.includes(Number(field.key)) })),
        ]}
        onPick={toggleColumn}
        note={
          selectedColumns.length >= MAX_COLUMN_COUNT
            ? `The directory shows at most ${MAX_COLUMN_COUNT} columns.`
            : undefined
        }
      />
      {(columns || computed.length > 0) && (
        <div className="grid border-t p-1">
          <Button tone="ghost" onClick={() => setUrl({ columns: null, computed: null, page })}>
            Reset columns
          </Button>
        </div>
      )}
    </Popover>
  );
}
