/** Builds the cells that several tables share. */

import type { ReactNode } from "react";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatNumber } from "#components/ui/format.ts";
import { buildEntityPath, buildFieldPath } from "#components/ui/paths.ts";
import { formatDisplayValue, formatLineValue } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { formatNumericDifference } from "#lib/queries/numeric-difference.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { type Cell, createCell, renderCell } from "./cell.tsx";
import { EntityCell, type FormattedChange, LinkCell, ZeroCell } from "./cell-components.tsx";

export function buildEntityCell(
  { collection, knownOn }: QueryContext,
  { id, name }: { id: string; name: string },
  badge?: string,
): Cell {
  return createCell(EntityCell, {
    name: formatLineValue(name),
    href: buildEntityPath(collection.name, id, knownOn),
    ...(badge && { badge }),
  });
}

export function buildFieldCell(collection: string, field: Field): Cell {
  return createCell(LinkCell, {
    text: formatLineValue(formatFieldLabel(field)),
    href: buildFieldPath(collection, field.name),
  });
}

/** A number that links to the rows that it counts. `buildPath` is not called for zero, which is not a link. */
export function buildCountCell(
  count: number,
  buildPath: () => string | undefined,
  text: string = formatNumber(count),
): Cell {
  return count === 0 ? createCell(ZeroCell, { text }) : createCell(LinkCell, { text, href: buildPath() });
}

export function formatChange(field: Field, from: string, to: string, hasNewUnit = false): FormattedChange {
  return {
    from: from && formatDisplayValue(from, field),
    to: to && formatDisplayValue(to, field),
    difference: hasNewUnit ? undefined : formatNumericDifference(from, to, field),
  };
}

export function FieldLink({ collection, field }: { collection: string; field: Field }): ReactNode {
  return renderCell(buildFieldCell(collection, field));
}
