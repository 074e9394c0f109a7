-- One row per applied file of sql/migrations. Their count is the format version.
CREATE TABLE IF NOT EXISTS migrations (name String)
ENGINE = ReplacingMergeTree
ORDER BY name
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
