-- One row per entity and field of `fields` that changed several times between `opening` and `closing`, and whose values
-- at those times are different strings but may be equivalent.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}})
SELECT entity, field, old_value, new_value
FROM (
  SELECT entity, field, argMin(changes.old_value, change_order) AS old_value, argMax(changes.new_value, change_order) AS new_value
  FROM (SELECT entity, field, old_value, new_value, change_order FROM visible_changes WHERE field IN {fields:Array(UInt16)} AND {{filters/differences}} AND {{filters/employed-at-both}}) AS changes
  GROUP BY field, entity
  HAVING count() > 1
)
WHERE old_value != new_value AND old_value != '' AND new_value != '' AND NOT {{model/plainly-different}}
{{fragments/spill}}
