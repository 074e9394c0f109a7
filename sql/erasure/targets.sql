-- One row: every entity key allocated to the ids, including by held and uncommitted writes, and the departures that
-- were merges into them. Ids are used only in SELECT statements. Mutations use keys and positions, because the engine
-- stores their text in a file.
SELECT
  (SELECT groupUniqArray(entity) FROM entities
    WHERE collection = {collection:UInt32} AND entity_id IN {ids:Array(String)}) AS entities,
  (SELECT groupUniqArray((entity, at)) FROM versions
    WHERE collection = {collection:UInt32} AND presence != 1 AND changed_by IN {ids:Array(String)}) AS merges
