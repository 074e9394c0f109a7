-- One row per row of the signed reviews and of the open review's previous generation, under the entity and field that
-- hold its history after merges. The arrays end with 0 because `transform` rejects empty ones.
-- A departure has the field 65535, as in reviews/history.
SELECT * REPLACE (
  toUInt32(transform(entity, arrayPushBack({mergedFrom:Array(UInt32)}, 0), arrayPushBack({mergedInto:Array(UInt32)}, 0), entity)) AS entity,
  toUInt16(if(field = 0 AND new_value = 'left', 65535,
    transform(field, arrayPushBack({mergeFrom:Array(UInt16)}, 0), arrayPushBack({mergeInto:Array(UInt16)}, 0), field))) AS field,
  toString(status) AS status
), review_rows.entity AS stored_entity
FROM review_rows FINAL
WHERE collection = {collection:UInt32}
  AND (generation IN {signedGenerations:Array(UInt64)} OR generation = {previousGeneration:UInt64})
