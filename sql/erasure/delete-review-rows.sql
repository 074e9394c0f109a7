-- Deletes the review rows of the listed entities, fields and pay handovers, from signed reviews too.
ALTER TABLE review_rows
DELETE WHERE collection = {collection:UInt32} AND (entity IN {entities:Array(UInt32)} OR field IN {fields:Array(UInt16)}
  OR has(arrayZip({handoverTimes:Array(Int64)}, {handoverFields:Array(UInt16)}), (changed_at, field)))
SETTINGS mutations_sync = 2
