import { getFieldLabel } from "#lib/catalog/catalog.ts";
import { createTimeColumn } from "#lib/exports/columns.ts";
import { type Column, createRowStream, type RowStream } from "#lib/exports/row-stream.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { formatValueLabel } from "#lib/queries/value-labels.ts";
import type { Check } from "./finding.ts";
import { listFindings, type NamedFinding, resolveFindings } from "./list-findings.ts";

const BATCH_SIZE = 10_000;

const COLUMNS: Column<NamedFinding>[] = [
  { header: "check", getValue: ({ check }) => check },
  { header: "entity_id", getValue: ({ namedEntities }) => namedEntities[0]?.id ?? "" },
  { header: "name", getValue: ({ namedEntities }) => namedEntities[0]?.name ?? "" },
  { header: "problem", getValue: ({ problem }) => problem },
  {
    header: "values",
    getValue: ({ evidence }) =>
      evidence
        .map(
          ({ field, value }) =>
            getFieldLabel(field) +
            (value === undefined ? "" : `: ${formatValueLabel(value, field) || "(empty)"}`),
        )
        .join("; "),
  },
  {
    header: "other_entity_ids",
    getValue: ({ namedEntities }) =>
      namedEntities
        .slice(1)
        .map(({ id }) => id)
        .join(", "),
  },
  { header: "dismissed_by", getValue: ({ dismissal }) => dismissal?.by ?? "" },
  createTimeColumn("dismissed_at", ({ dismissal }) => dismissal?.at),
];

/** Returns the open findings, or with `dismissed` the dismissed ones, for the export and the command. */
export function streamFindings(
  services: QueryServices,
  context: QueryContext,
  { check, dismissed = false }: { check?: Check | null; dismissed?: boolean },
): RowStream {
  return createRowStream(COLUMNS, async function* () {
    const findings = (await listFindings(services, context, check ? [check] : undefined)).filter(
      ({ dismissal }) => Boolean(dismissal) === dismissed,
    );
    for (let start = 0; start < findings.length; start += BATCH_SIZE)
      yield await resolveFindings(context, findings.slice(start, start + BATCH_SIZE));
  });
}
