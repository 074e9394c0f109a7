-- Clears the merge target id from each listed (entity, time) departure.
ALTER TABLE versions
UPDATE changed_by = ''
IN PARTITION tuple({collection:UInt32})
WHERE has(arrayZip({entities:Array(UInt32)}, {times:Array(Int64)}), (entity, at))
SETTINGS mutations_sync = 2
