-- Replaces the stated values and authors at the listed positions (see erasure/references).
ALTER TABLE statements
UPDATE
  value = if(toString(sipHash64(entity, effective_at, field, commit, revision, 'value')) IN {positions:Array(String)}, {mask:String}, value),
  changed_by = if(toString(sipHash64(entity, effective_at, field, commit, revision, 'author')) IN {positions:Array(String)}, {mask:String}, changed_by)
IN PARTITION tuple({collection:UInt32})
WHERE true
SETTINGS mutations_sync = 2
