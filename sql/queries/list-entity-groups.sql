-- One row per value of a field among the matching entities, with the totals over all values. The largest is first.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}), visible_names AS ({{context/names}}),
  {{fragments/amount-lambdas}}, -- if testsAmounts
  condition_matches AS ({{filters/condition-matches}}), -- if conditionFields
  {{fragments/normalize-text}} AS normalize_text, {{fragments/truncate-value}} AS truncate_value, {{fragments/map-value}} AS map_value
SELECT truncate_value(map_value(value) AS mapped_value) AS group, count() AS count, sum(fte_units) AS fteUnits,
  sum(count) OVER () AS totalCount, sum(fteUnits) OVER () AS totalFteUnits, count() OVER () AS total
FROM ({{values}})
WHERE {{filters/entities}}
GROUP BY mapped_value
ORDER BY count DESC, mapped_value
LIMIT {limit:UInt64} OFFSET {offset:UInt64}
