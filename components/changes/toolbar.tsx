import type { ReactNode } from "react";
import { DateRangeControl, FilterBar } from "#components/ui/filter-bar.tsx";
import { Segmented } from "#components/ui/segmented.tsx";
import { TIMINGS, type Timing } from "#lib/queries/changes/change-filter.ts";
import type { ChangeDay } from "#lib/queries/changes/count-changes.ts";
import { FACETS } from "#lib/queries/changes/list-facet-values.ts";
import { sumInRange } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { getFacetLabel } from "./facet-labels.ts";
import { buildFilterChips, buildFilteredFeedPath } from "./filters.ts";
import { buildFeedPath, type FeedParams } from "./params.ts";
import { FacetPicker, FeedOptions } from "./pickers.tsx";

const TIMING_NAMES: Record<Timing, string> = {
  effective: "In effect",
  backdated: "Back-dated",
  scheduled: "Scheduled",
};

interface Props {
  context: QueryContext;
  params: FeedParams;
  days: ChangeDay[];
  hasDroppedFilter: boolean;
}

export function Toolbar({ context, params, days, hasDroppedFilter }: Props): ReactNode {
  const { name } = context.collection;
  const facets = FACETS.filter(
    (facet) => (facet !== "department" && facet !== "location") || context.roles[facet],
  );
  const timings = TIMINGS.map((timing) => ({
    label: TIMING_NAMES[timing],
    count: sumInRange(days, timing),
    href: buildFilteredFeedPath(context, params, { timing }),
    current: timing === params.timing,
  }));
  return (
    <div className="grid grid-cols-1 gap-2">
      <FilterBar end={<DateRangeControl />}>
        <Segmented label="Timing" segments={timings} />
      </FilterBar>
      <FilterBar
        end={<FeedOptions />}
        chips={buildFilterChips(context, params)}
        clearHref={buildFeedPath(name, { timing: params.timing })}
        hasDroppedFilter={hasDroppedFilter}
      >
        {facets.map((facet) => (
          <FacetPicker
            key={facet}
            collection={name}
            facet={facet}
            name={getFacetLabel(context, facet)}
            selectedCount={params[facet].length}
          />
        ))}
      </FilterBar>
    </div>
  );
}
