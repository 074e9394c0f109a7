-- Deletes every detached part of a table that holds no ingested data.
ALTER TABLE {table:Identifier} DROP DETACHED PARTITION ALL
SETTINGS allow_drop_detached = 1
