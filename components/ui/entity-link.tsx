import type { ReactNode } from "react";
import { EntityCell } from "#components/data-table/cell-components.tsx";
import { buildEntityPath } from "./paths.ts";
import { formatLineValue } from "./value.tsx";

/** A link to an entity's page. */
export function EntityLink({
  collection,
  id,
  name,
  knownOn,
}: {
  collection: string;
  id: string;
  name: string;
  knownOn?: string;
}): ReactNode {
  return <EntityCell name={formatLineValue(name)} href={buildEntityPath(collection, id, knownOn)} />;
}
