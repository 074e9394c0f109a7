-- One row per value of a field among the matching entities, the most frequent first.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}),
  visible_names AS ({{context/names}}), -- if searchWords
  {{fragments/amount-lambdas}}, -- if testsAmounts
  condition_matches AS ({{filters/condition-matches}}), -- if conditionFields
  {{fragments/normalize-text}} AS normalize_text, {{fragments/map-value}} AS map_value
SELECT map_value(value) AS value, count() AS count
FROM ({{values}})
WHERE {{filters/entities}}
GROUP BY value
HAVING length(value) <= {maxBytes:UInt32} AND {{filters/value-search}}
ORDER BY count DESC, value
LIMIT {limit:UInt32}
