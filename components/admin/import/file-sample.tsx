import type { ReactNode } from "react";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Badge } from "#components/ui/badge.tsx";
import type { PreviewEvent } from "#lib/sources/upload-preview.ts";

export type FileInspection = NonNullable<PreviewEvent["inspections"]>[string];

/** The first rows of an uploaded file, with the policy of each column. */
export function FileSample({
  name,
  columns = [],
  sample = [],
  idColumns,
}: FileInspection & { name: string; idColumns?: string[] }): ReactNode {
  const visibleColumns = columns.slice(0, sample[0]?.length ?? 50);
  return (
    <DataTable
      embedded
      className="text-xs"
      label={`First rows of ${name}`}
      columns={visibleColumns.map(({ name: column, policy, isPending }, index) => ({
        id: String(index),
        header: (
          <>
            {column} {/* An id column is not a field, so it is never reviewed. */}
            {isPending && idColumns?.includes(column) ? (
              <Badge>id</Badge>
            ) : (
              policy !== "tracked" && (
                <Badge tone={policy === "ignored" ? "neutral" : "warn"}>
                  {isPending ? "pending" : policy}
                </Badge>
              )
            )}
          </>
        ),
        className: `h-7! max-w-64 truncate py-0! ${policy === "blocked" ? "text-muted" : ""}`,
      }))}
      rows={sample.map((cells, rowIndex) => ({
        id: String(rowIndex),
        cells: Object.fromEntries(
          visibleColumns.map(({ policy }, index) => [
            index,
            policy === "blocked" ? "not stored" : cells[index],
          ]),
        ),
      }))}
    />
  );
}
