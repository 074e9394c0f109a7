-- One row per commit. It is written last, and makes the rows that carry its id visible.
-- The id is the time the write started, in epoch milliseconds, and is never reused within a collection.
-- The JSON columns are empty where the commit leaves that part of the collection unchanged.
CREATE TABLE IF NOT EXISTS commits (
  collection UInt32,
  id UInt64,
  run UInt64,
  -- Whether it stored versions or statements that the model must read.
  captures Bool,
  catalog String CODEC(ZSTD),
  cursors String,
  model String,
  event String
)
ENGINE = ReplacingMergeTree
PARTITION BY collection
ORDER BY (collection, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
