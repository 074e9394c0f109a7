-- Replaces the values, authors and comments at the listed positions (see erasure/references).
ALTER TABLE review_rows
UPDATE
  old_value = if(toString(sipHash64(generation, id, 'old')) IN {positions:Array(String)}, {mask:String}, old_value),
  new_value = if(toString(sipHash64(generation, id, 'new')) IN {positions:Array(String)}, {mask:String}, new_value),
  signed_old_value = if(toString(sipHash64(generation, id, 'signed old')) IN {positions:Array(String)}, {mask:String}, signed_old_value),
  signed_new_value = if(toString(sipHash64(generation, id, 'signed new')) IN {positions:Array(String)}, {mask:String}, signed_new_value),
  changed_by = if(toString(sipHash64(generation, id, 'author')) IN {positions:Array(String)}, {mask:String}, changed_by),
  comment = if(toString(sipHash64(comment)) IN {positions:Array(String)}, {mask:String}, comment)
WHERE collection = {collection:UInt32}
SETTINGS mutations_sync = 2
