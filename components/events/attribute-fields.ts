import type { Field } from "#lib/catalog/catalog.ts";
import type { EventAttribute } from "#lib/queries/events/list-events.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

/** Returns the field of each attribute that the viewer may read. A field with two roles appears once. */
export function listAttributeFields({ roles }: QueryContext, group?: Field): [EventAttribute, Field][] {
  const { title, manager, level, pay, fte } = roles;
  return (
    Object.entries({ group, title, manager, level, pay, fte }) as [EventAttribute, Field | undefined][]
  ).filter(
    (entry, index, entries): entry is [EventAttribute, Field] =>
      Boolean(entry[1]) && entries.findIndex(([, field]) => field === entry[1]) === index,
  );
}
