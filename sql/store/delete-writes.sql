-- Deletes the rows of abandoned writes from one table.
ALTER TABLE {table:Identifier}
DELETE WHERE collection = {collection:UInt32} AND commit IN {commits:Array(UInt64)}
SETTINGS mutations_sync = 2
