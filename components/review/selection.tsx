/** The selection of review rows, and the form that approves or flags them. */
"use client";

import { Check, Flag } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { decideRowsAction } from "#app/(app)/c/[name]/review/actions.ts";
import { ActionButton } from "#components/ui/action-button.tsx";
import { ActionForm } from "#components/ui/action-form.tsx";
import type { ActionResult } from "#components/ui/action-result.ts";
import { Button } from "#components/ui/button.tsx";
import { FormDialog } from "#components/ui/form-dialog.tsx";
import { inputClass } from "#components/ui/form-field.tsx";
import { formatCount, formatQuantity } from "#components/ui/format.ts";
import type { ReviewFilter } from "#lib/queries/reviews/review-filter.ts";
import type { DecisionInput } from "#lib/reviews/actions.ts";

interface Props {
  target: { collection: string; number: number; generation: number };
  /** The ids of the rows on this page. */
  pageIds: number[];
  filter: ReviewFilter;
  /** The number of pending rows that match `filter`, on all pages. */
  pendingCount: number;
  children: ReactNode;
}

type Decision = DecisionInput["decision"];

interface Selection extends Pick<Props, "target" | "pageIds"> {
  ids: number[];
  setIds(ids: number[]): void;
}

const SelectionContext = createContext<Selection>(undefined as never);

export function RowSelection({ target, pageIds, filter, pendingCount, children }: Props): ReactNode {
  // A selection ends when its rows change, so that it never applies to rows that were not displayed.
  const scope = JSON.stringify([target, pageIds, filter]);
  const [selected, setSelected] = useState({ scope, ids: [] as number[] });
  const [comment, setComment] = useState("");
  /** A decision on all pending rows that awaits confirmation. */
  const [bulkDecision, setBulkDecision] = useState<Decision>();
  const ids = selected.scope === scope ? selected.ids : [];
  const setIds = (next: number[]): void => setSelected({ scope, ids: next });

  const decideRows = async (decision: Decision): Promise<ActionResult> => {
    const result = await decideRowsAction({
      ...target,
      rows: ids.length > 0 ? ids : filter,
      decision,
      comment,
    });
    if (result.ok) {
      setIds([]);
      setComment("");
    }
    return result;
  };
  const submitForm = async (data: FormData): Promise<ActionResult> => {
    const decision = data.get("decision") as Decision;
    return ids.length > 0 ? decideRows(decision) : { ok: true, value: setBulkDecision(decision) };
  };
  const bulkVerb = bulkDecision === "flagged" ? "Flag" : "Approve";
  const isDisabled = ids.length + pendingCount === 0;
  const pendingRows = pendingCount > 0 && `all ${formatCount(pendingCount)} pending`;
  const object = ids.length > 0 ? `${formatCount(ids.length)} selected` : pendingRows;
  return (
    <SelectionContext value={{ target, pageIds, ids, setIds }}>
      <ActionForm action={submitForm} className="flex flex-wrap items-center gap-2 print:hidden">
        <input
          aria-label="Comment"
          placeholder="Comment (required to flag)"
          required
          value={comment}
          disabled={isDisabled}
          onChange={(event) => setComment(event.currentTarget.value)}
          // Enter would submit the first button, and so approve a row that was about to be flagged.
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          className={`${inputClass} grow basis-64 sm:max-w-md`}
        />
        <Button type="submit" name="decision" value="approved" formNoValidate disabled={isDisabled}>
          <Check /> Approve {object}
        </Button>
        <Button type="submit" name="decision" value="flagged" disabled={isDisabled}>
          <Flag /> Flag {object}
        </Button>
      </ActionForm>
      {bulkDecision && (
        <FormDialog
          movesFocus
          title={`${bulkVerb} ${formatQuantity(pendingCount, "pending row")}?`}
          submitLabel={bulkVerb}
          action={() => decideRows(bulkDecision)}
          onClose={() => setBulkDecision(undefined)}
        >
          <p>This applies to every pending row that matches the filters, on all pages, under your name.</p>
        </FormDialog>
      )}
      {children}
    </SelectionContext>
  );
}

/** Selects row `id`, or without `id` every row on the page. */
export function RowCheckbox({ id, label }: { id?: number; label: string }): ReactNode {
  const { pageIds, ids, setIds } = use(SelectionContext);
  const ownIds = id === undefined ? pageIds : [id];
  const otherIds = ids.filter((other) => !ownIds.includes(other));
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={ownIds.every((own) => ids.includes(own))}
      onChange={(event) => setIds(event.currentTarget.checked ? [...otherIds, ...ownIds] : otherIds)}
      className="size-4 align-middle accent-accent"
    />
  );
}

export function ApproveButton({ id, label }: { id: number; label: string }): ReactNode {
  const { target } = use(SelectionContext);
  return (
    <ActionButton
      movesFocus
      aria-label={label}
      className="h-6! px-2!"
      action={() => decideRowsAction({ ...target, rows: [id], decision: "approved", comment: "" })}
    >
      Approve
    </ActionButton>
  );
}
