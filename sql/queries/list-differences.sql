-- One row per entity and field of `fields` whose value differs between `opening` and `closing`, in the order of `fields`.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}),
  {{fragments/truncate-value}} AS truncate_value,
  argMin(old_value, change_order) AS opening_value, argMax(new_value, change_order) AS closing_value
SELECT entity, field, truncate_value(opening_value) AS old, truncate_value(closing_value) AS new, count() AS changes
FROM visible_changes
WHERE field IN {fields:Array(UInt16)} AND {{filters/differences}} AND {{filters/employed-at-both}}
  AND entity * 65536 + field NOT IN {revertedCells:Array(UInt64)} -- if revertedCells
GROUP BY field, entity
HAVING opening_value != closing_value
ORDER BY transform(field, {fields:Array(UInt16)}, arrayEnumerate({fields:Array(UInt16)}), 0), entity
LIMIT {limit:UInt64} OFFSET {offset:UInt64}
{{fragments/spill}}
