import type { ReactNode } from "react";
import { formatQuantity } from "#components/ui/format.ts";
import { type Counts, describeCounts, type Notice } from "#lib/ingest/result.ts";
import { removeCommandAdvice } from "./import/messages.ts";

/** Omits versions and stated values. They are units of storage, which only the command line reports. */
export function describeVisibleCounts(counts: Counts): string {
  return describeCounts({ ...counts, versions: 0, statements: 0 });
}

export function Notices({ notices }: { notices: readonly Notice[] }): ReactNode {
  const [firstNotice] = notices;
  if (!firstNotice) return null;
  if (notices.length === 1 && !firstNotice.rows)
    return <p className="text-muted">{removeCommandAdvice(firstNotice.message)}</p>;
  return (
    <details>
      <summary className="w-fit cursor-pointer text-muted hover:text-ink">
        {formatQuantity(notices.length, "notice")}
      </summary>
      <ul className="mt-1 grid gap-1.5 border-l pl-3">
        {notices.map(({ message, rows }) => (
          <li key={message}>
            {removeCommandAdvice(message)}
            {rows && <p className="text-muted text-xs">{describeRejectedRows(rows)}</p>}
          </li>
        ))}
      </ul>
    </details>
  );
}

/** Returns one sentence per rejection reason, with the line numbers and ids of its rows. */
export function describeRejectedRows(rows: NonNullable<Notice["rows"]>): string {
  return [...new Set(rows.map(({ reason }) => reason))]
    .map((reason) => {
      const matches = rows.filter((row) => row.reason === reason);
      const locations = matches.map(({ line, id }) => (line ? `${line}${id && ` (${id})`}` : id));
      const prefix = matches[0]?.line ? (matches.length > 1 ? "Lines " : "Line ") : "";
      return `${prefix}${locations.join(", ")}: ${reason}.`;
    })
    .join(" ");
}
