-- One row per change to `valueField` and each of its two values: from which days on an employed entity gained the value
-- (`weight` 1) or lost it (-1). Every entity starts with the empty value, on all days on which it was employed.
WITH movements AS (
  SELECT entity, days_from(valid_from) AS days, is_employed
  FROM visible_assignments
  WHERE has_movement AND length(employment_movements) % 2 = 1
)
SELECT value, bitAnd(days_from({{fragments/applies-at}}), employed_days) AS days, weight
FROM visible_changes
JOIN (SELECT entity, groupBitXor(days) AS employed_days FROM movements GROUP BY entity) AS employment USING entity
ARRAY JOIN [new_value, old_value] AS value, [1, -1] AS weight
WHERE field = {valueField:UInt16}
UNION ALL
SELECT '', days, if(is_employed, 1, -1) FROM movements
