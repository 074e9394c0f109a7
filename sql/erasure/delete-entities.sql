-- Deletes the listed entities' rows from one ingestion table, including held and uncommitted rows.
ALTER TABLE {table:Identifier}
DELETE IN PARTITION tuple({collection:UInt32}) WHERE entity IN {entities:Array(UInt32)}
SETTINGS mutations_sync = 2
