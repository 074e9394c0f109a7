-- One row: the entities that have ever had a version between `from` and `until`.
SELECT groupUniqArray(entity) AS entities
FROM versions
WHERE collection = {collection:UInt32} AND at BETWEEN {from:Int64} AND {until:Int64} AND {{fragments/committed}}
