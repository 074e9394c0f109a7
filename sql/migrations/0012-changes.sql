-- One row per change, derived from versions and statements. Queries read it through context/changes.
-- Field 0 is whether the entity is listed.
CREATE TABLE IF NOT EXISTS changes (
  collection UInt32,
  -- A rebuild writes a new generation beside the live one.
  generation UInt64,
  -- The incremental step that wrote the row; 0 for the rebuild that created the generation.
  commit UInt64,
  -- How often the entity's changes had been rewritten in this generation. See superseded.
  epoch UInt32,
  entity UInt32 CODEC(Delta, LZ4),
  field UInt16,
  -- The wall-clock time of changed_at in the collection's time zone, as epoch milliseconds. Date filters use it.
  local_at Int64,
  changed_at Int64,
  -- The order of changes with the same changed_at.
  seq UInt32,
  -- An initial value that the entity had when it joined or was first listed.
  opening Bool,
  old_value String,
  new_value String,
  -- Whether the source gave the time. Otherwise it is the time of the snapshot that showed the change.
  stated Bool,
  -- The id of the commit that stored the change, which is also the time at which it was recorded.
  recorded_at Int64,
  -- For a departure by merge, the id of the surviving entity.
  changed_by String,
  -- The first 200 characters of the entity's department and location directly after the change.
  department LowCardinality(String),
  location LowCardinality(String),
  -- If the entity returned at changed_at, the duration of its absence; otherwise 0.
  absence_ms Int64,
  INDEX by_commit commit TYPE minmax GRANULARITY 8
)
ENGINE = MergeTree
PARTITION BY (collection, generation)
ORDER BY (opening, field, local_at, entity)
-- A time range reads a few rows of each field in each part, so blocks are small.
SETTINGS index_granularity = 2048, index_granularity_bytes = 10485760, min_compress_block_size = 8192,
  fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
