-- One row per key of a ReplacingMergeTree table, at its latest revision. This omits old password hashes and
-- deleted documents.
SELECT * FROM {table:Identifier} FINAL
SETTINGS max_threads = 1, max_block_size = 4096
