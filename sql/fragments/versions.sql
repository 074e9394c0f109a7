-- One row per version of the entities in range, at its latest committed revision, in order.
-- fragments/in-range and fragments/committed are repeated here to limit the depth of includes.
SELECT entity, at, seq, origin, stated, changed_by, fields, cells, skipped, presence
FROM versions
WHERE collection = {collection:UInt32} AND entity BETWEEN {first:UInt32} AND {last:UInt32}
  AND entity IN {entities:Array(UInt32)} -- if entities
  AND (identity(commit) IN (SELECT id FROM commits WHERE collection = {collection:UInt32} AND id <= {watermark:UInt64})
    OR identity(commit) IN {pending:Array(UInt64)} -- if pending
  )
ORDER BY entity, at, seq, commit DESC, revision DESC
LIMIT 1 BY entity, at, seq
