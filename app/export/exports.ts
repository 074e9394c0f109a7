/**
 * The export registry, which downloads and alerts read. To add an export, add an entry here and render
 * `<ExportMenu view="its-key" />`. Saved views store these keys, so a key must not be renamed.
 */

import { exportChanges } from "#components/changes/export.ts";
import { exportDifferences, exportReconciliation } from "#components/compare/export.ts";
import { exportDirectory } from "#components/directory/export.ts";
import { exportEvents } from "#components/events/export.ts";
import { exportPairs, exportStatistics, exportValues } from "#components/field/export.ts";
import { exportFields } from "#components/fields/export.ts";
import { exportHeadcount } from "#components/headcount/export.ts";
import { exportMovements } from "#components/movements/export.ts";
import { exportOrg } from "#components/org/export.ts";
import { exportOverview } from "#components/overview/export.ts";
import { exportQuality } from "#components/quality/export.ts";
import { exportDiscrepancies } from "#components/reconcile/export.ts";
import { exportRestatement } from "#components/restatement/export.ts";
import { exportEvidence, exportReview } from "#components/review/export.ts";
import { exportRecord, exportTimeline } from "#components/timeline/export.ts";
import type { Exporter } from "#lib/exports/exporter.ts";

export const COLLECTION_EXPORTS = {
  directory: exportDirectory,
  timeline: exportTimeline,
  record: exportRecord,
  overview: exportOverview,
  headcount: exportHeadcount,
  restatement: exportRestatement,
  review: exportReview,
  evidence: exportEvidence,
  events: exportEvents,
  org: exportOrg,
  changes: exportChanges,
  movements: exportMovements,
  reconciliation: exportReconciliation,
  differences: exportDifferences,
  discrepancies: exportDiscrepancies,
  fields: exportFields,
  pairs: exportPairs,
  values: exportValues,
  statistics: exportStatistics,
  quality: exportQuality,
} satisfies Record<string, Exporter>;

export type ExportName = keyof typeof COLLECTION_EXPORTS | "audit";
