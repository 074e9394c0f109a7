import type { ReactNode } from "react";
import type { Chip } from "#components/ui/chips.tsx";
import { DateControl } from "#components/ui/date-control.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { FilterBar } from "#components/ui/filter-bar.tsx";
import { formatDay } from "#components/ui/format.ts";
import { SearchBox } from "#components/ui/search-box.tsx";
import { Segmented } from "#components/ui/segmented.tsx";
import { formatIsoDate } from "#lib/time.ts";
import type { EntityPageData } from "./entity-page.ts";
import { type EntityParams, KIND_FILTERS, NO_FILTERS } from "./params.ts";
import { DatesPicker, DifferencesOnly, FieldPicker, KindPicker } from "./pickers.tsx";
import { getRecordDates, isRecordView } from "./query.ts";

const VIEWS = [
  ["date", "By date"],
  ["field", "By field"],
  ["record", "Record"],
] as const;

export function Toolbar({ entityPage }: { entityPage: EntityPageData }): ReactNode {
  const { context, params, history, buildPath } = entityPage;
  const isRecord = isRecordView(params);
  const segments = VIEWS.map(([name, label]) => ({
    label,
    href: buildPath({ view: name, ...(name !== "record" && { on: null, vs: null, only: null }) }),
    current: name === (isRecord ? "record" : params.view),
  }));
  const fields = [...history.fields].map(([field, { length: total }]) => ({
    key: String(field.id),
    label: formatFieldLabel(field),
    count: total,
  }));
  return (
    <FilterBar
      chips={buildFilterChips(entityPage)}
      clearHref={buildPath(NO_FILTERS)}
      hasDroppedFilter={params.field.some((id) => !context.fields.some((field) => field.id === id))}
    >
      <Segmented label="View" segments={segments} />
      <SearchBox label="Filter by field or value" />
      <FieldPicker fields={fields} />
      {isRecord ? (
        <>
          <DateControl label="Compared with" param="vs" fallback={formatIsoDate(context.now)} />
          {getRecordDates(context, params).length > 1 && <DifferencesOnly />}
        </>
      ) : (
        <>
          <KindPicker />
          <DatesPicker />
        </>
      )}
    </FilterBar>
  );
}

function buildFilterChips({ params, query, buildPath }: EntityPageData): Chip[] {
  const chips: Chip[] = [];
  const addChip = (label: string, value: string, changed: Partial<EntityParams>): number =>
    chips.push({ label, value, href: buildPath(changed) });
  if (params.q) addChip("Text", params.q, { q: "" });
  for (const field of query.fields ?? [])
    addChip("Field", formatFieldLabel(field), { field: params.field.filter((id) => id !== field.id) });
  if (isRecordView(params)) return chips;
  for (const kind of new Set(params.kind))
    addChip("Kind", KIND_FILTERS[kind], { kind: params.kind.filter((other) => other !== kind) });
  if (params.since) addChip("Since", formatDay(params.since), { since: null });
  if (params.until) addChip("Until", formatDay(params.until), { until: null });
  if (params.initial) addChip("Initial values", "shown", { initial: null });
  return chips;
}
