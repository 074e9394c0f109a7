interface TimeFilter {
  from?: string | null;
  recordedFrom?: string | null;
}

/**
 * Yields the rows that match `filter`. With the `since` of an `Exporter`, it yields only those that were recorded since
 * then, followed by those that took effect since then.
 */
export async function* streamRecentRows<Filter extends TimeFilter, Row>(
  filter: Filter,
  since: string | undefined,
  streamRows: (filter: Filter) => AsyncIterable<Row[]>,
): AsyncGenerator<Row[]> {
  if (!since) return yield* streamRows(filter);
  for (const bound of ["recordedFrom", "from"] as const)
    yield* streamRows((filter[bound] ?? "") > since ? filter : { ...filter, [bound]: since });
}
