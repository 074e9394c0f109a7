import type { ReactElement } from "react";
import { BarList } from "#components/charts/bar-list.tsx";
import { buildHeadcountPath } from "#components/headcount/params.ts";
import { formatCount, formatSigned } from "#components/ui/format.ts";
import { buildValuePath } from "#components/ui/group-values.ts";
import { formatLineValue } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { getHeadcountBridge } from "#lib/queries/headcount/get-headcount-bridge.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

const MAX_MOVER_COUNT = 7;

/** Lists the groups whose size changed most. */
export async function renderMovers(
  context: QueryContext,
  groupField: Field,
  dates: { from: string; to: string },
): Promise<ReactElement> {
  const { groups } = await getHeadcountBridge(context, { dates, groupField, headcountOnly: true });
  const { name } = context.collection;
  const items = groups
    .map(({ group, opening, closing }) => ({
      label: formatLineValue(group, groupField),
      note: `${formatCount(opening)} → ${formatCount(closing)}`,
      count: Math.abs(closing - opening),
      countText: formatSigned(closing - opening),
      href:
        buildValuePath(group, () => buildHeadcountPath(name, { ...dates, group })) ??
        buildHeadcountPath(name, dates),
    }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  if (items.length === 0) return <p className="text-muted">No group grew or shrank.</p>;
  return <BarList label="Largest movers" items={items.slice(0, MAX_MOVER_COUNT)} />;
}
