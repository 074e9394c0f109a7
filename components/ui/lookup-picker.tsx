"use client";

import { type ReactNode, useState } from "react";
import { PickList, toggleItem } from "./pick-list.tsx";
import { Popover } from "./popover.tsx";
import { parseAsTextList } from "./url-params.ts";
import { useUrlState } from "./url-state.tsx";
import { useChoiceLookup } from "./use-choice-lookup.ts";

interface Props {
  label: string;
  collection: string;
  /** The name of the repeatable URL parameter that holds the selection. */
  param: string;
  /** Offers the values of the field with this id. Without it, the menu searches entities and selects their ids. */
  fieldId?: number;
  /** Replaces the selection instead of adding to it, and closes the menu. */
  single?: boolean;
  shortcut?: string;
}

/** A filter menu that searches on the server. */
export function LookupPicker({ shortcut, ...props }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Popover label={props.label} shortcut={shortcut} open={open} onOpenChange={setOpen}>
      <Choices {...props} onClose={() => setOpen(false)} />
    </Popover>
  );
}

function Choices({ collection, param, fieldId, single, onClose }: Props & { onClose(): void }): ReactNode {
  const [values, setUrl] = useUrlState({ [param]: parseAsTextList });
  const selection = values[param] ?? [];
  const [text, setText] = useState("");
  const { choices, pending, failed } = useChoiceLookup(collection, fieldId, text.trim());
  const hint =
    fieldId === undefined && !text.trim()
      ? "Type a name, an email or an id."
      : choices
        ? undefined
        : "Loading…";
  return (
    <PickList
      label={fieldId === undefined ? "Search by name" : "Find a value"}
      choices={(choices ?? []).map(({ key, label }) => ({
        key,
        label,
        checked: single ? undefined : selection.includes(key),
      }))}
      onSearch={setText}
      isStale={pending}
      onPick={(key) => {
        setUrl({ [param]: single ? [key] : toggleItem(selection, key) });
        if (single) onClose();
      }}
      note={failed ? "The search failed. Reload the page and try again." : hint}
    />
  );
}
