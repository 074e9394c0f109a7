-- Replaces the cells and authors at the listed positions (see erasure/references).
ALTER TABLE versions
UPDATE
  cells = arrayMap(
    (cell, field) -> if(field != 0 AND toString(sipHash64(entity, at, seq, commit, revision, field)) IN {positions:Array(String)}, {mask:String}, cell),
    cells, fields),
  changed_by = if(toString(sipHash64(entity, at, seq, commit, revision, toUInt16(0))) IN {positions:Array(String)}, {mask:String}, changed_by)
IN PARTITION tuple({collection:UInt32})
WHERE true
SETTINGS mutations_sync = 2
