import type { Exporter } from "#lib/exports/exporter.ts";
import { streamFindings } from "#lib/quality/stream-findings.ts";
import { loadQualityParams } from "./params.ts";

export const exportQuality: Exporter = (context, query, { services }) => ({
  ...streamFindings(services, context, loadQualityParams(query)),
  // `problem` contains counts, which change while the finding stays the same.
  keyColumns: ["check", "entity_id", "values", "other_entity_ids"],
});
