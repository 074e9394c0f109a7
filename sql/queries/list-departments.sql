-- One row per department that anyone has had: its current headcount, and where most of its transfers went.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}})
SELECT name, headcount, successor, successor_count AS successorCount, transfer_count AS transferCount
FROM (
  SELECT department AS name, countIf(is_employed AND valid_from <= {now:Int64} AND valid_to > {now:Int64}) AS headcount
  FROM visible_assignments
  GROUP BY name
  HAVING length(name) BETWEEN 1 AND 500
) AS departments
LEFT JOIN (
  SELECT name, argMax(new_value, (pair_count, new_value)) AS successor, max(pair_count) AS successor_count, sum(pair_count) AS transfer_count
  FROM (
    SELECT old_value AS name, new_value, count() AS pair_count
    FROM visible_changes
    WHERE field = {field:UInt16} AND NOT opening AND new_value != ''
    GROUP BY name, new_value
  )
  GROUP BY name
) AS transfers USING name
ORDER BY transfer_count DESC, name
LIMIT 2000
