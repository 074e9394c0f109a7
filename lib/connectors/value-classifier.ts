import { classifyValues } from "#lib/catalog/identifiers.ts";
import type { Column } from "#lib/ingest/batch.ts";

const SAMPLE_SIZE = 40;

/** Samples the values of unrecognized fields, and blocks those that hold government ids or bank details. */
export class ValueClassifier {
  private readonly samples = new Map<Column, Set<string>>();

  addValue(column: Column, value: string | null | undefined): void {
    if (!column.pending || !value) return;
    const sample = this.samples.getOrInsertComputed(column, () => new Set());
    if (sample.size < SAMPLE_SIZE) sample.add(value);
  }

  /** Updates the sampled columns in place, and returns those that it blocked. */
  async blockIdentifierColumns(): Promise<Column[]> {
    const blockedColumns: Column[] = [];
    for (const [column, sample] of this.samples) {
      const sensitivity = await classifyValues([...sample]);
      if (!sensitivity) continue;
      delete column.pending;
      blockedColumns.push(Object.assign(column, { policy: "blocked", sensitivity, isDetected: true }));
    }
    return blockedColumns;
  }
}
