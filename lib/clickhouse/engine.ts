export interface BoundQuery {
  query: string;
  query_params: Record<string, unknown>;
}

export interface TableColumns {
  name: string;
  columns: readonly string[];
}

/** Runs one statement at a time. */
export interface Connection {
  /** Returns the whole result, in the format that the statement names. */
  query(query: BoundQuery): Promise<Buffer>;
  /** Inserts the values of `table.columns`: a string with one JSON array per line, or a RowBinary buffer. */
  insert(table: TableColumns, rows: string | Buffer): Promise<void>;
  close(): Promise<void>;
}

export type WriteKind = "insert" | "drop" | "other";

/** An embedded or remote ClickHouse that contains the Fieldtrail database. */
export interface Engine {
  connect(): Promise<Connection>;
  /** Streams a result on a dedicated connection, with backpressure. */
  stream(query: BoundQuery, format: string): AsyncGenerator<Uint8Array>;
  /**
   * Runs a writing statement, or throws if writing is unsafe. Only a `kind` other than "insert" can change a
   * definition.
   */
  write(kind: WriteKind, statement: () => Promise<unknown>): Promise<void>;
  isReachable(): Promise<boolean>;
  stop(): Promise<void>;
}

/** Settings that every statement relies on, regardless of the server's defaults. */
export const SESSION_SETTINGS = {
  session_timezone: "UTC",
  output_format_json_quote_64bit_integers: 0,
  output_format_json_escape_forward_slashes: 0,
  join_use_nulls: 0,
  join_algorithm: "hash",
  async_insert: 0,
  // A restore inserts the rows of every collection at once.
  max_partitions_per_insert_block: "0",
  // Statements contain ids and search terms, which an erasure could not remove from system.query_log.
  log_queries: 0,
  insert_deduplicate: 0,
  select_sequential_consistency: "1",
  // This optimization applies to none of the statements, and takes a third of a timeline's planning time.
  optimize_and_compare_chain: 0,
  // No table has a projection, but looking for one analyzes the indexes twice.
  optimize_use_projections: 0,
  // The conditions are cheap, so filtering every column after each of them costs more than it saves.
  enable_multiple_prewhere_read_steps: 0,
  // Compiling an expression takes longer than running any statement of a page without it.
  compile_expressions: 0,
  compile_aggregate_expressions: 0,
  compile_sort_description: 0,
  // The defaults would read fewer than 160,000 rows, which is most pages, with one thread.
  merge_tree_min_rows_for_concurrent_read: "16384",
  merge_tree_min_bytes_for_concurrent_read: "65536",
  // Two-level aggregation (256 buckets) doubles the work at 100,000 entities. The threshold must stay below
  // the spill threshold.
  group_by_two_level_threshold: "400000",
  group_by_two_level_threshold_bytes: "100000000",
} as const;
