import type { ReactNode } from "react";
import { reviewSnapshot, undoDatedFile, undoSnapshot } from "#app/(app)/admin/c/[name]/snapshots/actions.ts";
import { ACTIONS_COLUMN } from "#components/data-table/columns.tsx";
import { DataTable, type TableColumn } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage } from "#components/data-table/sort-rows.ts";
import { ConfirmButton } from "#components/ui/confirm-button.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { capitalize, formatCount, formatQuantity, formatUtcTime } from "#components/ui/format.ts";
import { Panel } from "#components/ui/panel.tsx";
import { Value } from "#components/ui/value.tsx";
import { type DatedFile, type HeldSnapshot, isAcceptable, type Snapshot } from "#lib/storage/state.ts";

interface ListProps {
  collection: string;
  timeZone: string;
}

const COLUMNS: TableColumn[] = [
  { id: "date", header: "Date", className: "font-medium" },
  { id: "label", header: "From", className: "max-w-md max-sm:order-2 max-sm:max-w-full" },
  { id: "records", header: "Records", stackedLabel: "Records", numeric: true },
  { id: "loaded", header: "Loaded", stackedLabel: "Loaded", className: "text-muted max-sm:order-2" },
  ACTIONS_COLUMN,
];

export function HeldSnapshots({
  collection,
  timeZone,
  held,
}: ListProps & { held: readonly HeldSnapshot[] }): ReactNode {
  return (
    <Panel
      flush
      title="Held for review"
      description="A filtered or cut-off export looks like a mass departure. Nothing changes until you decide."
    >
      <ul className="row-list">
        {held.map((snapshot) => {
          const { at, label, reason } = snapshot;
          return (
            <li key={at}>
              <span className="font-medium">{formatUtcTime(at, timeZone)}</span>
              <span className="wrap-anywhere text-muted">{label}</span>
              <span className="text-warn">{capitalize(reason)}.</span>
              <span className="ml-auto flex items-center gap-2">
                <ConfirmButton
                  verb="Discard"
                  object={label}
                  action={reviewSnapshot.bind(null, { collection, at, decision: "discard" })}
                >
                  History stays as it is, and a folder's sync will not bring this date back.
                </ConfirmButton>
                {isAcceptable(snapshot) && (
                  <ConfirmButton
                    verb="Accept"
                    object={label}
                    action={reviewSnapshot.bind(null, { collection, at, decision: "accept" })}
                  >
                    {capitalize(reason)}. Everyone who is missing from it is recorded as having left. You can
                    undo this.
                  </ConfirmButton>
                )}
              </span>
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}

/** One page of `snapshots`, newest first. */
export function Snapshots({
  collection,
  timeZone,
  snapshots,
  page,
}: ListProps & { snapshots: readonly Snapshot[]; page: number }): ReactNode {
  const { rows: visibleSnapshots, pager } = slicePage(snapshots.toReversed(), page);
  const rows = visibleSnapshots.map(({ at, label, records, commit, replaced }) => ({
    id: String(at),
    cells: {
      date: formatUtcTime(at, timeZone),
      label: <Value line value={label} />,
      records: formatCount(records),
      loaded: formatUtcTime(commit, timeZone),
      actions: (
        <ConfirmButton
          tone="ghost"
          verb="Undo"
          object={`the snapshot of ${formatUtcTime(at, timeZone)}`}
          action={undoSnapshot.bind(null, { collection, at })}
        >
          {replaced
            ? `${replaced.label}, which it replaced, is loaded again.`
            : "History is derived again without it."}{" "}
          Any options and policies that it changed are restored. A folder sync will not import it again.
        </ConfirmButton>
      ),
    },
  }));
  return (
    <Panel flush title={formatQuantity(snapshots.length, "snapshot")}>
      <DataTable
        frameless
        stacked
        label="Snapshots"
        columns={COLUMNS}
        rows={rows}
        empty={
          <Empty title="No snapshots">
            Only a sync or file that lists everyone at one time is a snapshot.
          </Empty>
        }
        footer={pager.total > pager.pageSize && <Pager {...pager} noun="snapshot" />}
      />
    </Panel>
  );
}

/** One page of `files`, newest first. */
export function DatedFiles({
  collection,
  timeZone,
  files,
  page,
}: ListProps & { files: readonly DatedFile[]; page: number }): ReactNode {
  const { rows, pager } = slicePage(files.toReversed(), page);
  return (
    <Panel flush title="Files of dated rows">
      <ul aria-label="Files of dated rows" className="row-list">
        {rows.map(({ commit, run, label, records, at, until }) => (
          <li key={commit}>
            <span className="wrap-anywhere grow basis-0">
              {label}{" "}
              <span className="text-muted">
                · {formatQuantity(records, "row")}, from {formatUtcTime(at, timeZone)} to{" "}
                {formatUtcTime(until, timeZone)}
              </span>
            </span>
            <ConfirmButton
              tone="ghost"
              verb="Undo"
              object={label}
              action={undoDatedFile.bind(null, { collection, run, commit })}
            >
              Its rows are removed, except those that another file also has. Rows that it replaced, and
              options that it changed, are restored.
            </ConfirmButton>
          </li>
        ))}
      </ul>
      {pager.total > pager.pageSize && <Pager {...pager} param="files" noun="file" />}
    </Panel>
  );
}
