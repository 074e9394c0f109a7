-- One row per stored stated value of the listed entities, including corrected and retracted values.
SELECT field, value, effective_at, toInt64(commit) AS recorded_at, changed_by, retracted
FROM statements
WHERE collection = {collection:UInt32} AND entity IN {entities:Array(UInt32)}
ORDER BY effective_at, field, commit, revision
