"use client";

import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { DateControl } from "#components/ui/date-control.tsx";
import { type Choice, PickList, toggleItem } from "#components/ui/pick-list.tsx";
import { Popover } from "#components/ui/popover.tsx";
import { useUrlState } from "#components/ui/url-state.tsx";
import { useLookup } from "#components/ui/use-lookup.ts";
import type { Facet } from "#lib/queries/changes/list-facet-values.ts";
import { buildFeedPath, feedParams } from "./params.ts";

interface Props {
  collection: string;
  facet: Facet;
  name: string;
}

const MAX_FACET_VALUES = 100;

/**
 * The value menu of one facet. Counts are fetched when it opens, so that the page does not wait for a query
 * per facet.
 */
export function FacetPicker({ selectedCount, ...props }: Props & { selectedCount: number }): ReactNode {
  return (
    <Popover
      label={props.name}
      selectedCount={selectedCount}
      shortcut={props.facet === "field" ? "/" : undefined}
    >
      <Choices {...props} />
    </Popover>
  );
}

function Choices({ collection, facet, name }: Props): ReactNode {
  const [params, setUrl] = useUrlState(feedParams);
  const [text, setText] = useState("");
  // `params` includes changes that are still loading. Counts do not depend on this facet's own filter, so the
  // parameters are frozen at mount.
  const [pageQuery] = useState(() => buildFeedPath(collection, params).split("?")[1] ?? "");
  const isSearchable = facet !== "run";
  const {
    data: choices,
    failed,
    pending,
  } = useLookup<Choice[]>(`/lookup/facet?${new URLSearchParams({ collection, facet, text })}&${pageQuery}`);
  const selectedValues: string[] = params[facet];
  const getNote = (): string | undefined => {
    if (!choices)
      return failed ? "The counts could not be read. Reload the page and try again." : "Counting…";
    if (choices.length >= MAX_FACET_VALUES)
      return isSearchable ? "Type to find more." : "For earlier runs, choose recorded dates under Options.";
    const isHistorical = choices.length > 0 && (facet === "department" || facet === "location");
    return isHistorical ? "As it was at the time of each change." : undefined;
  };
  return (
    <PickList
      label={`Find ${name.toLowerCase()}`}
      choices={choices?.map((choice) => ({ ...choice, checked: selectedValues.includes(choice.key) })) ?? []}
      onSearch={isSearchable ? setText : undefined}
      isStale={pending}
      onPick={(value) => setUrl({ [facet]: toggleItem(selectedValues, value), open: null })}
      note={getNote()}
    />
  );
}

export function FeedOptions(): ReactNode {
  const [{ openings, unfold }, setUrl] = useUrlState(feedParams);
  return (
    <Popover label="Options" icon={SlidersHorizontal} align="end">
      <div className="border-b p-1">
        <Option
          checked={!unfold}
          onChange={() => setUrl({ unfold: !unfold })}
          hint="50 or more changes to one field on one day"
        >
          Collapse bulk edits
        </Option>
        <Option
          checked={openings}
          onChange={() => setUrl({ openings: !openings })}
          hint="What each record came with"
        >
          Show opening values
        </Option>
      </div>
      <div className="grid justify-items-start gap-2 p-3">
        <p className="text-muted text-xs">When Fieldtrail learned of a change, whenever it took effect</p>
        <DateControl label="Recorded from" param="recordedFrom" />
        <DateControl label="Recorded to" param="recordedTo" />
      </div>
    </Popover>
  );
}

function Option({
  hint,
  children,
  ...input
}: {
  checked: boolean;
  onChange: () => void;
  hint: string;
  children: string;
}): ReactNode {
  return (
    <label className="menu-item items-start! py-1.5 has-focus-visible:bg-raised">
      <input type="checkbox" {...input} className="mt-0.75 size-3.5 shrink-0 accent-accent" />
      <span className="grid">
        {children} <span className="text-muted text-xs">{hint}</span>
      </span>
    </label>
  );
}
