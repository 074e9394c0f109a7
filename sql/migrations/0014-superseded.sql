-- One row each time an incremental step rewrote an entity's rows in a derived table. The rows of that epoch are
-- no longer live.
CREATE TABLE IF NOT EXISTS superseded (
  collection UInt32,
  generation UInt64,
  commit UInt64,
  table_name Enum8('changes' = 1, 'assignments' = 2),
  entity UInt32,
  epoch UInt32
)
ENGINE = MergeTree
PARTITION BY (collection, generation)
ORDER BY (table_name, entity, epoch)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
