-- Deletes stored run revisions.
ALTER TABLE runs
DELETE WHERE has(arrayZip({ids:Array(UInt64)}, {revisions:Array(UInt64)}), (id, revision))
SETTINGS mutations_sync = 2
