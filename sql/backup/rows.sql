-- One row per row of a table, in small blocks because rows can be wide.
SELECT * FROM {table:Identifier}
SETTINGS max_threads = 1, max_block_size = 4096
