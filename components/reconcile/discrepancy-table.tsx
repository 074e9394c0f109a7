import type { ReactNode } from "react";
import { DataTable, type TableColumn, type TableRow } from "#components/data-table/data-table.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { EntityLink } from "#components/ui/entity-link.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatCount, formatDate } from "#components/ui/format.ts";
import { Value } from "#components/ui/value.tsx";
import type { Discrepancies, Discrepancy } from "#lib/queries/links/get-discrepancies.ts";
import type { OpenLink } from "#lib/queries/links/open-links.ts";
import { getKindLabels } from "./labels.ts";
import type { ReconcileKind } from "./params.ts";

interface Props {
  link: OpenLink;
  kind: ReconcileKind;
  counts: Discrepancies["counts"];
  rows: readonly Discrepancy[];
  footer: ReactNode;
}

function buildRow(link: OpenLink, row: Discrepancy): TableRow {
  const { kind, values, changedLast, isLowerBound } = row;
  const renderRecord = (side: "own" | "other"): ReactNode => {
    const record = row[`${side}Record`];
    if (!record) return undefined;
    return <EntityLink collection={link[side].context.collection.name} id={record.id} name={record.name} />;
  };
  return {
    id: [kind, row.ownEntity, row.otherEntity, values?.pair.own.id, values?.pair.other.id].join(),
    cells: {
      own: renderRecord("own"),
      other: renderRecord("other"),
      kind: (
        <>
          <Badge tone={kind === "ended" ? "warn" : "neutral"}>{getKindLabels(link)[kind][0]}</Badge>{" "}
          {values && <Value line value={formatFieldLabel(values.pair.own)} />}
        </>
      ),
      key: <Value line value={row.linkKey} />,
      field: values && <Value line value={formatFieldLabel(values.pair.own)} />,
      ownValue: values && <Value line value={values.own} field={values.pair.own} />,
      otherValue: values && <Value line value={values.other} field={values.pair.other} />,
      since: `${formatDate(row.localSince)}${isLowerBound ? " or earlier" : ""}`,
      days: `${formatCount(row.dayCount)}${isLowerBound ? "+" : ""}`,
      changedLast: changedLast && link[changedLast].context.collection.name,
    },
  };
}

export function DiscrepancyTable({ link, kind, counts, rows, footer }: Props): ReactNode {
  const [ownName, otherName] = [link.own.context.collection.name, link.other.context.collection.name];
  const hasValues = kind === "different";
  const { missing = 0, missing_in_other: missingInOther = 0 } = counts;
  const columns: (TableColumn | false)[] = [
    kind !== "missing" && {
      id: "own",
      header: `In ${ownName}`,
      stackedLabel: ownName,
      className: "max-w-56",
    },
    kind !== "missing_in_other" && {
      id: "other",
      header: `In ${otherName}`,
      stackedLabel: otherName,
      className: "max-w-56",
    },
    kind === "all" && { id: "kind", header: "Discrepancy" },
    !hasValues &&
      kind !== "all" && { id: "key", header: "Key", wideOnly: true, className: "max-w-64 text-muted" },
    hasValues && { id: "field", header: "Field", className: "max-w-40" },
    hasValues && {
      id: "ownValue",
      header: `Value in ${ownName}`,
      stackedLabel: ownName,
      className: "max-w-52",
    },
    hasValues && {
      id: "otherValue",
      header: `Value in ${otherName}`,
      stackedLabel: otherName,
      className: "max-w-52",
    },
    { id: "since", header: "Since", stackedLabel: "Since", className: "tabular-nums" },
    { id: "days", header: "Days", stackedLabel: "Days", sort: "desc", numeric: true },
    rows.some(({ changedLast }) => changedLast) && {
      id: "changedLast",
      header: "Changed last",
      stackedLabel: "Changed last",
    },
  ];
  return (
    <DataTable
      pinned
      stacked
      label="Discrepancies"
      defaultSort="-days"
      columns={columns.filter((column) => column !== false)}
      rows={rows.map((row) => buildRow(link, row))}
      empty={
        <Empty title={kind === "all" ? "The two sources agree" : "Nobody"}>
          {/* A wrong key matches no records, which must not look like agreement. */}
          {missing > 0 && missingInOther > 0
            ? `${formatCount(missingInOther)} in ${ownName} and ${formatCount(missing)} in ${otherName} have no match, and were not compared. If they are the same people, check the link's key.`
            : "Save this view and add an alert to hear when that changes."}
        </Empty>
      }
      footer={footer}
    />
  );
}
