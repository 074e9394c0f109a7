-- Deletes the stated values of the listed fields.
ALTER TABLE statements
DELETE IN PARTITION tuple({collection:UInt32}) WHERE field IN {fields:Array(UInt16)}
SETTINGS mutations_sync = 2
