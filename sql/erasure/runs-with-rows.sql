-- One row per stored revision of a source's runs that lists entity ids, including replaced revisions.
SELECT DISTINCT id, revision, body AS json
FROM runs
WHERE source = {source:String} AND (id, revision) > ({id:UInt64}, {revision:UInt64}) AND position(body, '"rows":[{') > 0
ORDER BY id, revision
LIMIT {limit:UInt32}
