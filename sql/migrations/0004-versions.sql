-- One row per version of an entity, holding only the cells that differ from the version before.
-- Rows are never changed: a later (commit, revision) of the same (entity, at, seq) replaces an earlier one.
CREATE TABLE IF NOT EXISTS versions (
  collection UInt32,
  entity UInt32 CODEC(Delta, ZSTD),
  at Int64 CODEC(ZSTD),
  -- The order of versions at one time. A snapshot comes last.
  seq UInt32 CODEC(ZSTD),
  commit UInt64 CODEC(ZSTD),
  revision UInt32 CODEC(ZSTD),
  -- The commit that first stored this version, which is also the time at which it was recorded.
  origin UInt64 CODEC(ZSTD),
  stated Bool,
  changed_by String,
  fields Array(UInt16) CODEC(ZSTD),
  cells Array(String) CODEC(ZSTD),
  -- Fields that its file had, but this row did not report. Field 0 means the row was rejected, or is an end date
  -- that another row continues. 65535 marks an end date.
  skipped Array(UInt16),
  -- Field 0, readable without the cells: 1 listed, -1 no longer listed, 0 as before.
  presence Int8,
  INDEX by_commit commit TYPE minmax GRANULARITY 1
)
ENGINE = MergeTree
PARTITION BY collection
ORDER BY (collection, entity, at, seq)
SETTINGS index_granularity = 128, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
