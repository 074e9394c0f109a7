import type { ReactNode } from "react";
import { DateControl } from "#components/ui/date-control.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { FilterBar } from "#components/ui/filter-bar.tsx";
import { SearchBox } from "#components/ui/search-box.tsx";
import { Segmented } from "#components/ui/segmented.tsx";
import { SelectControl } from "#components/ui/select-control.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { listAvailableMilestones } from "#lib/queries/entities/get-milestones.ts";
import { sortFieldsByRole } from "#lib/queries/field-order.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { formatIsoDate } from "#lib/time.ts";
import { ColumnPicker } from "./column-picker.tsx";
import { getRangeType } from "./conditions.ts";
import { listFilterChips } from "./filter-chips.ts";
import { FilterPicker } from "./filter-picker.tsx";
import { buildDirectoryPath, type DirectoryParams } from "./params.ts";
import { type DirectoryQuery, hasDroppedField } from "./query.ts";

interface Props {
  context: QueryContext;
  params: DirectoryParams;
  query: DirectoryQuery;
  unknownFields: ReadonlyMap<Field, number>;
}

export async function Toolbar({ context, params, query, unknownFields }: Props): Promise<ReactNode> {
  const { name, noun } = context.collection;
  const buildPath = (changed: Partial<DirectoryParams>): string =>
    buildDirectoryPath(name, { ...params, page: 1, ...changed });
  const buildSegment = (
    label: string,
    ...populations: [DirectoryParams["who"], ...DirectoryParams["who"][]]
  ) => ({
    label,
    href: buildPath({ who: populations[0] }),
    current: populations.includes(params.who),
  });
  const listed = context.tracksEmployment
    ? [buildSegment("Employed", "employed"), buildSegment("Listed", "listed")]
    : [buildSegment("Listed", "employed", "listed")];
  // Both pickers get this array, so it is sent once.
  const fields = sortFieldsByRole(context).map((field) => ({
    key: String(field.id),
    label: formatFieldLabel(field),
    name: field.name,
    rangeType: getRangeType(field),
  }));
  const populations = [
    ...listed,
    buildSegment(context.collection.isStaff ? "Leavers" : "Removed", "leavers"),
    buildSegment(context.collection.isStaff ? "Everyone" : "All", "everyone"),
  ];
  return (
    <FilterBar
      chips={await listFilterChips(context, params, unknownFields)}
      clearHref={buildPath({ is: [], where: [] })}
      hasDroppedFilter={hasDroppedField(context, params)}
      end={
        <>
          <Segmented label="Who is shown" segments={populations} />
          {params.group === null && (
            <ColumnPicker
              fields={fields}
              visibleColumns={query.columns.map(({ id }) => id)}
              milestones={listAvailableMilestones(context)}
            />
          )}
        </>
      }
    >
      <SearchBox label={`Search ${noun.many}`} />
      <DateControl label="As of" param="on" fallback={formatIsoDate(context.now)} />
      <FilterPicker collection={name} fields={fields} />
      <SelectControl
        label="Group"
        param="group"
        options={[["", "None"], ...fields.map(({ key, label }) => [key, label] as const)]}
      />
    </FilterBar>
  );
}
