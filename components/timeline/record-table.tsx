import type { ReactNode } from "react";
import { DataTable, type TableColumn } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage } from "#components/data-table/sort-rows.ts";
import { Badge } from "#components/ui/badge.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatChangeTime } from "#components/ui/format.ts";
import { KindBadge } from "#components/ui/kind-badge.tsx";
import { Value } from "#components/ui/value.tsx";
import { findChangeAt } from "#lib/queries/timeline/get-entity-history.ts";
import type { RecordRow } from "#lib/queries/timeline/get-record.ts";
import { TIMELINE_PAGE_SIZE } from "#lib/queries/timeline/get-timeline.ts";
import type { EntityPageData } from "./entity-page.ts";
import { FieldValue } from "./field-value.tsx";
import { getRecordDates, type RecordDate } from "./query.ts";

/** The entity's values on one date, or on two dates side by side. */
export function RecordTable({
  entityPage,
  record,
}: {
  entityPage: EntityPageData;
  record: RecordRow[];
}): ReactNode {
  const { context, history, params } = entityPage;
  const { rows, pager } = slicePage(record, params.page, TIMELINE_PAGE_SIZE);
  const dates = getRecordDates(context, params);
  const columns: TableColumn[] = [
    { id: "field", header: "Field", className: "w-1/5 text-muted max-sm:max-w-28" },
    ...dates.map(({ label }, index) => ({
      id: `${index}`,
      header: label,
      className: "w-1/3 min-w-24 whitespace-normal! sm:min-w-40",
    })),
    dates.length > 1
      ? { id: "last", header: "Difference", wideOnly: true }
      : { id: "last", header: "Since", className: "text-muted" },
  ];
  const buildCells = ({ field, values, isUnknown, difference }: RecordRow): Record<string, ReactNode> => {
    const changes = dates.map(({ at }) => findChangeAt(history.fields.get(field), at));
    const valueCells = values.map((value, index) => (
      <span
        key={dates[index]?.label}
        className={difference ? "font-medium" : dates.length > 1 ? "text-muted" : ""}
      >
        {isUnknown[index] ? (
          <span className="italic">not known</span>
        ) : (
          <FieldValue entityPage={entityPage} field={field} value={value} />
        )}{" "}
        {changes[index]?.isScheduled && <Badge tone="accent">Scheduled</Badge>}
        {index === 1 && difference && (
          <span className="block sm:hidden">
            <KindBadge kind={difference} />
          </span>
        )}
      </span>
    ));
    const last =
      dates.length > 1
        ? difference && <KindBadge kind={difference} />
        : changes[0] && formatChangeTime(changes[0].time);
    return {
      field: <Value line value={formatFieldLabel(field)} />,
      ...Object.fromEntries(valueCells.entries()),
      last,
    };
  };
  return (
    <>
      {dates.map((date) => (
        <NotListedNote key={date.label} entityPage={entityPage} date={date} />
      ))}
      <DataTable
        embedded
        label="Record"
        columns={columns}
        rows={rows.map((row) => ({ id: `${row.field.id}`, cells: buildCells(row) }))}
        empty={<Empty title={params.only && dates.length > 1 ? "Nothing differs" : "No values match"} />}
        footer={<Pager {...pager} noun="field" />}
      />
    </>
  );
}

function NotListedNote({
  entityPage,
  date: { label, at },
}: {
  entityPage: EntityPageData;
  date: RecordDate;
}): ReactNode {
  const presence = findChangeAt(entityPage.history.presence, at);
  if (presence && presence.kind !== "left") return null;
  return (
    <Callout>
      {label}: {presence ? "no longer listed. The last known values are shown." : "not listed yet."}
    </Callout>
  );
}
