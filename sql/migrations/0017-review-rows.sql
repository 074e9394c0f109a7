-- One row per change or movement in a payroll review, with its decision. The values are copies, so a signed review
-- does not change with history. The document `reviews` names each review's generation; other generations are obsolete.
CREATE TABLE IF NOT EXISTS review_rows (
  collection UInt32,
  -- An open review is written again as a new generation when history changes.
  generation UInt64,
  -- The row's position in its generation, in time order.
  id UInt32,
  -- Each decision inserts the row again with the next revision.
  revision UInt32,
  entity UInt32,
  entity_id String,
  -- Field 0 is a movement into or out of employment, whose kind is new_value.
  field UInt16,
  local_at Int64,
  changed_at Int64,
  -- The position among the changes with the same entity, field and changed_at.
  ordinal UInt32,
  -- A corrected or retracted row replaces one of an earlier review.
  status Enum8('new' = 1, 'corrected' = 2, 'retracted' = 3),
  old_value String CODEC(ZSTD),
  new_value String CODEC(ZSTD),
  -- The values of the signed row that a corrected row replaces.
  signed_old_value String CODEC(ZSTD),
  signed_new_value String CODEC(ZSTD),
  stated Bool,
  recorded_at Int64,
  changed_by String CODEC(ZSTD),
  -- The relative change of an amount, in percent.
  percent Nullable(Float64),
  -- The grant that the values required when they were copied, or empty. It outlasts a lifted policy.
  category LowCardinality(String),
  decision Enum8('pending' = 0, 'approved' = 1, 'flagged' = 2),
  comment String CODEC(ZSTD),
  decided_by LowCardinality(String),
  decided_at Int64
)
ENGINE = ReplacingMergeTree(revision)
PARTITION BY (collection, generation)
ORDER BY (collection, generation, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
