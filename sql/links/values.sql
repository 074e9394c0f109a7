-- One row per field of `fields`: the entities that now have a value in it, and those values.
WITH visible_changes AS ({{context/changes}})
SELECT field, groupArray(entity) AS entities, groupArray(value) AS values
FROM (
  SELECT field, entity, argMax(new_value, change_order) AS value
  FROM visible_changes
  WHERE field IN {fields:Array(UInt16)} AND local_at <= {now:Int64}
  GROUP BY field, entity
  HAVING value != ''
)
GROUP BY field
