-- Writes the changes of the entities in range. `epochs` and `since` are parallel to `entities`, and empty in a rebuild.
-- An entity's changes up to its `since` are already stored.
INSERT INTO changes
WITH derived_changes AS ({{model/changes}})
SELECT {collection:UInt32}, {generation:UInt64}, {step:UInt64},
  transform(entity, {entities:Array(UInt32)}, {epochs:Array(UInt32)}, 0), * -- if entities
  0, * -- unless entities
FROM ({{model/located-changes}})
WHERE changed_at > transform(entity, {entities:Array(UInt32)}, {since:Array(Int64)}, toInt64(0)) -- if entities
-- The range bounds the size. A single block is sorted once, and becomes a single part.
SETTINGS max_threads = 1, max_block_size = 1000000
