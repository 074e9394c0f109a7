-- One row per old and new value among the matching changes, the most frequent first.
WITH visible_changes AS ({{context/changes}}), {{fragments/truncate-value}} AS truncate_value, {{fragments/map-value}} AS map_value,
  map_value(old_value) AS mapped_old, map_value(new_value) AS mapped_new
SELECT truncate_value(mapped_old) AS oldValue, truncate_value(mapped_new) AS newValue, count() AS changes, count() OVER () AS total
FROM visible_changes
WHERE {{filters/changes}} AND {{filters/timing}}
GROUP BY mapped_old, mapped_new
ORDER BY changes DESC, mapped_old, mapped_new
LIMIT {limit:UInt64} OFFSET {offset:UInt64}
{{fragments/spill}}
