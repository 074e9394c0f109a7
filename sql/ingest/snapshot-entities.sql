-- One row: the entities in range that were listed immediately before the snapshot at `at`, and those with a
-- version in it.
SELECT groupArrayIf(entity, listed) AS before, groupArrayIf(entity, in_snapshot) AS stored
FROM (
  SELECT entity,
    argMaxIf(presence, (at, seq), presence != 0 AND (at, seq) < ({at:Int64}, 4294967295)) = 1 AS listed,
    countIf(at = {at:Int64} AND seq = 4294967295) > 0 AS in_snapshot
  FROM ({{fragments/versions}})
  GROUP BY entity
  ORDER BY entity
)
