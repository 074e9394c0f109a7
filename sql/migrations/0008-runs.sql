-- One row per stored revision of a run. The body is JSON; see lib/jobs/run.ts.
CREATE TABLE IF NOT EXISTS runs (
  id UInt64,
  revision UInt64,
  source String,
  kind LowCardinality(String),
  status LowCardinality(String),
  body String CODEC(ZSTD)
)
ENGINE = ReplacingMergeTree(revision)
-- One partition per year. Erasure needs a partition key: see erasure/clear-parts.
PARTITION BY intDiv(id, 31557600000)
ORDER BY id
SETTINGS index_granularity = 256, fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
