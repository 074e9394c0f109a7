-- Drops a table of any size, and waits until its files are deleted.
DROP TABLE IF EXISTS {table:Identifier} SYNC SETTINGS max_table_size_to_drop = 0
