-- One row per value of `column` among the matching changes: the `selectedValues`, then the most frequent search matches.
WITH visible_changes AS ({{changes}}), {{fragments/normalize-text}} AS normalize_text, {{fragments/map-value}} AS map_value
SELECT leftUTF8(map_value(toString(full_value)), 200) AS value, sum(total) AS changes
FROM (
  SELECT {column:Identifier} AS full_value, sum(change_count) AS total
  FROM visible_changes
  WHERE {{filters/changes}} AND {{filters/timing}}
  GROUP BY full_value
)
WHERE value IN {selectedValues:Array(String)} OR {{filters/value-search}}
GROUP BY value
HAVING changes > 0
ORDER BY value IN {selectedValues:Array(String)} DESC, changes DESC, value
LIMIT {limit:UInt32}
{{fragments/spill}}
