import { FieldtrailError } from "#lib/errors.ts";
import { createCountColumn, createTimeColumn, createValueColumn } from "#lib/exports/columns.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import { createRowStream } from "#lib/exports/row-stream.ts";
import { type Discrepancy, getDiscrepancies } from "#lib/queries/links/get-discrepancies.ts";
import { openLinks, selectLink } from "#lib/queries/links/open-links.ts";
import { describeDiscrepancy } from "./labels.ts";
import { buildDiscrepancyFilter, loadReconcileParams } from "./params.ts";

const BATCH_SIZE = 10_000;

export const exportDiscrepancies: Exporter = async (context, query, { services }) => {
  const params = loadReconcileParams(query);
  const link = selectLink(await openLinks(services, context), params.with);
  if (!link) throw new FieldtrailError("not-found", "There is no such link.");
  const { total, getRows } = await getDiscrepancies(link, buildDiscrepancyFilter(link, params));
  const rows = createRowStream<Discrepancy>(
    [
      { header: "kind", getValue: ({ kind }) => kind },
      { header: "key", getValue: ({ linkKey }) => linkKey },
      { header: "entity_id", getValue: ({ ownRecord }) => ownRecord?.id ?? "" },
      { header: "name", getValue: ({ ownRecord }) => ownRecord?.name ?? "" },
      { header: "other_entity_id", getValue: ({ otherRecord }) => otherRecord?.id ?? "" },
      { header: "other_name", getValue: ({ otherRecord }) => otherRecord?.name ?? "" },
      { header: "field_name", getValue: ({ values }) => values?.pair.own.name ?? "" },
      createValueColumn(
        "value",
        ({ values }) => values?.pair.own,
        ({ values }) => values?.own,
      ),
      { header: "other_field_name", getValue: ({ values }) => values?.pair.other.name ?? "" },
      createValueColumn(
        "other_value",
        ({ values }) => values?.pair.other,
        ({ values }) => values?.other,
      ),
      createTimeColumn("since", ({ since }) => since),
      { header: "possibly_earlier", getValue: ({ isLowerBound }) => (isLowerBound ? "yes" : "") },
      createCountColumn("days", ({ dayCount }) => dayCount),
      {
        header: "changed_last",
        getValue: ({ changedLast }) => (changedLast ? link[changedLast].context.collection.name : ""),
      },
    ],
    async function* () {
      for (let offset = 0; offset < total; offset += BATCH_SIZE) yield await getRows(offset, BATCH_SIZE);
    },
  );
  const keyColumns = ["kind", "entity_id", "other_entity_id", "field_name", "other_field_name"];
  return {
    ...rows,
    count: async () => total,
    keyColumns,
    describeRow: (row) => describeDiscrepancy(link, row),
  };
};
