import type { ReactNode } from "react";
import { Empty } from "#components/ui/empty.tsx";
import { capitalize, formatDay } from "#components/ui/format.ts";
import { KnownOnControl } from "#components/ui/known-on.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { buildEntityPath } from "#components/ui/paths.ts";
import type { CollectionRecord } from "#lib/sources/registry.ts";

interface Props {
  collection: CollectionRecord;
  id: string;
  knownOn: string;
}

/** The page of an id that was not recorded by `knownOn`. It is the same for an id that is hidden or never existed. */
export function UnknownEntity({ collection, id, knownOn }: Props): ReactNode {
  return (
    <PageFrame title={capitalize(collection.noun.one)} actions={<KnownOnControl />}>
      <Empty
        title={`This ${collection.noun.one} was not known on ${formatDay(knownOn)}`}
        actions={<ButtonLink href={buildEntityPath(collection.name, id)}>Show the latest data</ButtonLink>}
      />
    </PageFrame>
  );
}
