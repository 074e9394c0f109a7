-- One row per change that is in only one of two states of history: `sign` is 1 if it was added, and -1 if retracted.
-- A state is a model commit, a local time after which changes are scheduled, and the highest visible field id.
-- Fields come first, as in the table. Retractions precede additions, so that a corrected change is removed before its replacement is added.
WITH [field, entity, sign, changed_at, seq] AS sort_key
SELECT entity_id, field, changed_at, kind, old_value, new_value, stated, recorded_at, changed_by, sign, sort_key,
  toString({{fragments/change-hash}}) AS row_hash
FROM (
  SELECT entity, field, changed_at, seq, kind, old_value, new_value, stated, recorded_at, changed_by, sum(is_new - is_old) AS sign
  FROM (
    SELECT *,
      ({{fragments/in-from-state}}) AS is_old,
      added_by <= {toCommit:UInt64} AND epoch_key NOT IN (SELECT epoch * 4294967296 + entity FROM superseded WHERE {{fragments/live-generation}} AND table_name = 'changes' AND commit <= {toCommit:UInt64})
        AND local_at <= {toTime:Int64} AND field <= {toMaxField:UInt16} AS is_new
    FROM ({{context/change-versions}})
    WHERE is_old != is_new AND local_at > {since:Int64}
      AND field BETWEEN intDiv({firstKey:UInt64}, 4294967296) AND intDiv({lastKey:UInt64}, 4294967296)
      AND field * 4294967296 + entity BETWEEN {firstKey:UInt64} AND {lastKey:UInt64}
  )
  GROUP BY entity, field, changed_at, seq, kind, old_value, new_value, stated, recorded_at, changed_by
  HAVING sign != 0
) AS updates
-- An entity whose every change was retracted has no assignment, so the id comes from `entities`.
JOIN (
  SELECT DISTINCT entity, entity_id FROM entities
  WHERE collection = {collection:UInt32}
) AS ids USING entity
WHERE empty({after:Array(Int64)}) OR sort_key > {after:Array(Int64)}
ORDER BY sort_key
LIMIT {limit:UInt64}
{{fragments/spill}}
