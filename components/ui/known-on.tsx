/** The controls of a page that can show the data as it was known on an earlier day. */
import type { ReactNode } from "react";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { Callout } from "./callout.tsx";
import { DateControl } from "./date-control.tsx";
import { formatDay } from "./format.ts";

export function KnownOnControl(): ReactNode {
  return <DateControl label="Known on" param="known" hint="Leave out what was recorded after this day" />;
}

/** Renders nothing if the page shows the latest data. */
export function KnownOnNote({ context }: { context: QueryContext }): ReactNode {
  if (!context.knownOn) return null;
  return (
    <Callout tone="accent">
      <strong className="font-semibold">As known on {formatDay(context.knownOn)}.</strong> Entries and
      corrections that were recorded after that day are omitted.
    </Callout>
  );
}
