-- One row per commit and group of changes: the number that it wrote, less the number that it superseded.
-- The rows of each dimension add up to the live changes, without opening values or field 0.
-- Queries read it through context/change-counts.
CREATE TABLE IF NOT EXISTS change_counts (
  collection UInt32,
  generation UInt64,
  commit UInt64,
  -- Which of the next two columns the row is grouped by. The others are empty.
  dimension Enum8('none' = 0, 'department' = 1, 'location' = 2),
  department LowCardinality(String),
  location LowCardinality(String),
  field UInt16,
  -- The start of the local day. A change that was scheduled when it was recorded keeps its exact time.
  local_at Int64,
  kind Enum8('initial' = 1, 'changed' = 2, 'removed' = 3),
  stated Bool,
  recorded_at Int64,
  change_count Int64
)
ENGINE = MergeTree
PARTITION BY (collection, generation)
ORDER BY (dimension, department, location, local_at, field)
SETTINGS index_granularity_bytes = 10485760,
  fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
