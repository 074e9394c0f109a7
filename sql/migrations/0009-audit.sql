-- One row per audited action. It contains no entity id and no field value, so erasure does not change it.
CREATE TABLE IF NOT EXISTS audit (
  at Int64 CODEC(Delta, ZSTD),
  -- The order of entries within one millisecond.
  seq UInt32,
  actor LowCardinality(String),
  action LowCardinality(String),
  -- The name of the source or collection.
  target LowCardinality(String),
  -- A keyed hash of the affected entity's id. The next two columns resolve the id until the entity is erased.
  subject String,
  collection UInt32,
  entity UInt32,
  detail String CODEC(ZSTD)
)
ENGINE = MergeTree
ORDER BY (at, seq)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
