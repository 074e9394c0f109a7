import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { FieldtrailError, formatQuotedList } from "#lib/errors.ts";

/**
 * A message for admins about a run. `message` may name fields, but must not contain ids or values: ids belong
 * in `rows`, where erasure can delete them.
 */
export const noticeSchema = z.object({
  code: z.string(),
  message: z.string(),
  /** The field names that `message` lists, if notices with this `code` are combined. */
  fields: z.array(z.string()).optional(),
  rows: z.array(z.object({ id: z.string(), line: z.int().optional(), reason: z.string() })).optional(),
});
export type Notice = z.infer<typeof noticeSchema>;

/** Returns true if `notices` already has `notice`, or has one with its `code` that now lists its `fields` too. */
export function mergeNotice(notices: Notice[], notice: Notice): boolean {
  const earlier = notices.find(({ code }) => code === notice.code);
  if (!earlier?.fields || !notice.fields) return notices.some(({ message }) => message === notice.message);
  const fields = [...new Set([...earlier.fields, ...notice.fields])];
  const message = earlier.message.replace(formatQuotedList(earlier.fields), () => formatQuotedList(fields));
  Object.assign(earlier, { fields, message });
  return true;
}

/** Counts for ingested batches, each relative to the state immediately before its own time. */
export const countsSchema = z.object({
  records: z.int(),
  setAside: z.int(),
  versions: z.int(),
  statements: z.int(),
  joined: z.int(),
  left: z.int(),
  returned: z.int(),
  initial: z.int(),
  changed: z.int(),
  removed: z.int(),
});
export type Counts = z.infer<typeof countsSchema>;

export function createEmptyCounts(): Counts {
  return Object.fromEntries(countsSchema.keyof().options.map((key) => [key, 0])) as Counts;
}

export function addCounts(total: Counts, increment: Counts): void {
  for (const key of countsSchema.keyof().options) total[key] += increment[key];
}

const COUNT_LABELS: Record<keyof Counts, string> = {
  records: "records read",
  setAside: "set aside",
  versions: "versions stored",
  statements: "stated values",
  joined: "joined",
  left: "no longer listed",
  returned: "returned",
  initial: "initial",
  changed: "changed",
  removed: "removed",
};

const SINGULAR_COUNT_LABELS: Partial<typeof COUNT_LABELS> = {
  records: "record read",
  versions: "version stored",
  statements: "stated value",
};

export function describeCounts(counts: Counts): string {
  return (Object.keys(COUNT_LABELS) as (keyof Counts)[])
    .filter((key) => counts[key] > 0)
    .map(
      (key) =>
        `${counts[key].toLocaleString("en")} ${(counts[key] === 1 && SINGULAR_COUNT_LABELS[key]) || COUNT_LABELS[key]}`,
    )
    .join(", ");
}

export type ReportedField = Pick<Field, "key" | "name" | "policy" | "sensitivity" | "pending">;

export interface IngestResult {
  /**
   * `unchanged`: the batch equals the stored data. `held`: the batch is invisible until an admin accepts or
   * discards it.
   */
  status: "committed" | "unchanged" | "held";
  counts: Counts;
  notices: Notice[];
  /** Change counts by field name, excluding new entities. */
  changesByField: Record<string, number>;
  /** The fields that the batch has as columns, with their policies after it. */
  fields: ReportedField[];
  /** The label of the snapshot that the batch replaces. */
  replacedLabel?: string;
}

/** Sums the results of a file that holds several snapshots. */
export function combineResults(results: readonly IngestResult[]): IngestResult {
  const counts = createEmptyCounts();
  const changesByField = new Map<string, number>();
  for (const result of results) {
    addCounts(counts, result.counts);
    for (const [name, count] of Object.entries(result.changesByField))
      changesByField.set(name, (changesByField.get(name) ?? 0) + count);
  }
  const statuses = results.map(({ status }) => status);
  return {
    status: (["held", "committed"] as const).find((status) => statuses.includes(status)) ?? "unchanged",
    counts,
    notices: results.flatMap(({ notices }) => notices),
    changesByField: Object.fromEntries(changesByField),
    fields: results.at(-1)?.fields ?? [],
  };
}

/** A batch differs from the data that is loaded for the same time. The `replace` option resolves it. */
export class ImportConflictError extends FieldtrailError {
  readonly needsReplace = true;

  constructor(message: string) {
    super("input", message);
  }
}
