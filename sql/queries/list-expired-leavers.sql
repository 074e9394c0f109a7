-- One row per entity that has not been employed since `cutoff` and is not scheduled to be, with when it left.
-- An entity that had already left when history starts left at its termination date, or else when first listed.
SELECT entity, any(entity_id) AS id,
  if(countIf(is_employed) > 0,
    maxIf(valid_to, is_employed),
    least(min(valid_from), ifNull(toInt64(toDate32OrNull(argMax(termination_date, valid_from))) * 86400000, min(valid_from)))) AS left_at
FROM ({{context/assignments}})
GROUP BY entity
HAVING left_at < {cutoff:Int64}
ORDER BY left_at, entity
