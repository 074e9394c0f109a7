-- One row per run that stored matching changes: the `selectedValues`, then the latest runs.
WITH visible_changes AS ({{changes}})
SELECT toString(run) AS value, sum(total) AS changes
FROM (
  SELECT recorded_at, sum(change_count) AS total
  FROM visible_changes
  WHERE {{filters/changes}} AND {{filters/timing}}
  GROUP BY recorded_at
) AS recorded
JOIN (SELECT DISTINCT toInt64(id) AS recorded_at, run FROM commits WHERE collection = {collection:UInt32}) AS runs USING recorded_at
GROUP BY run
HAVING changes > 0
ORDER BY value IN {selectedValues:Array(String)} DESC, run DESC
LIMIT {limit:UInt32}
