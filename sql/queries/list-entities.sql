-- One row per matching entity, in order. `after` is a cursor in id order.
-- Without `countsRows`, the engine reads the other columns only for the rows within the limit.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}),
  visible_names AS ({{context/names}}), -- if searchWords
  {{fragments/amount-lambdas}}, -- if parsesAmounts
  condition_matches AS ({{filters/condition-matches}}), -- if conditionFields
  {{fragments/normalize-text}} AS normalize_text
SELECT entity, entity_id, name, is_listed, is_employed, title, department, location, manager, status
  , count() OVER () AS total -- if countsRows
FROM ({{values}})
WHERE {{filters/entities}}
  AND entity_id > {after:Array(String)}[1] -- if after
ORDER BY {{order}}, entity
LIMIT {limit:UInt64} OFFSET {offset:UInt64}
-- The engine would otherwise build the hash table from the wide assignments, which takes 30% longer.
{{fragments/spill}}, query_plan_join_swap_table = false
