-- One row per revision of a metadata document, such as a source or a user. An empty body deletes the document.
CREATE TABLE IF NOT EXISTS documents (
  kind LowCardinality(String),
  key String,
  revision UInt64,
  body String
)
ENGINE = ReplacingMergeTree(revision)
ORDER BY (kind, key)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
