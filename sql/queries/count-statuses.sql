-- One row per status that an entity has ever had, with the number of entities that have it now, the largest first.
WITH visible_assignments AS ({{context/assignments}})
SELECT status AS value, countIf(valid_from <= {now:Int64} AND valid_to > {now:Int64}) AS count
FROM visible_assignments
GROUP BY value
HAVING value != '' AND length(value) <= {maxBytes:UInt32}
ORDER BY count DESC, value
LIMIT {limit:UInt32}
