-- One row per stored version of the listed entities, including held and replaced versions.
SELECT at, toInt64(origin) AS recorded_at, changed_by, fields, cells
FROM versions
WHERE collection = {collection:UInt32} AND entity IN {entities:Array(UInt32)} AND notEmpty(fields)
ORDER BY at, seq, commit, revision
