-- One row per entity. Other ingestion tables refer to it by its numeric key, which keeps them small and erasable.
CREATE TABLE IF NOT EXISTS entities (
  collection UInt32,
  entity_id String,
  entity UInt32,
  commit UInt64 CODEC(ZSTD),
  INDEX by_commit commit TYPE minmax GRANULARITY 1
)
ENGINE = MergeTree
PARTITION BY collection
ORDER BY (collection, entity_id)
SETTINGS index_granularity = 1024, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
