-- Deletes the cells that an uncommitted write stored for rows that it later rejected.
ALTER TABLE versions
DELETE WHERE collection = {collection:UInt32} AND commit = {commit:UInt64} AND at = {at:Int64}
  AND entity IN {entities:Array(UInt32)} AND NOT has(skipped, 0)
SETTINGS mutations_sync = 2
