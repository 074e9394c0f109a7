-- One row, if `change_counts` disagrees with the live changes about any group.
WITH signed_changes AS (SELECT *, -1 AS sign FROM changes WHERE {{fragments/live-changes}})
SELECT field
FROM (
  ({{model/change-counts}})
  UNION ALL
  SELECT dimension, department, location, field, local_at, kind, stated, recorded_at, change_count
  FROM change_counts
  WHERE {{fragments/live-generation}}
)
GROUP BY dimension, department, location, field, counted_at, kind, stated, recorded_at
HAVING sum(change_count) != 0
LIMIT 1
{{fragments/spill}}
