-- One row per field and effective time of the entities in range: the latest stated value, which may be a
-- retraction.
SELECT entity, field, effective_at, commit AS learned_at, value, changed_by, retracted
FROM statements
WHERE collection = {collection:UInt32} AND entity BETWEEN {first:UInt32} AND {last:UInt32}
  AND entity IN {entities:Array(UInt32)} -- if entities
  AND (commit IN (SELECT id FROM commits WHERE collection = {collection:UInt32} AND id <= {watermark:UInt64})
    OR commit IN {pending:Array(UInt64)} -- if pending
  )
ORDER BY entity, field, effective_at, commit DESC, revision DESC
LIMIT 1 BY entity, field, effective_at
