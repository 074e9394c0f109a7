-- One row per value of a field: the number of employed entities that had it at the end of each of `dayCount` days.
-- A set of days is a bit mask. `dayMasks` holds, for each of `dayEnds`, the days that end later.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}),
  {{fragments/normalize-text}} AS normalize_text, {{fragments/truncate-value}} AS truncate_value, {{fragments/map-value}} AS map_value,
  (time -> transform(roundDown(time - 1, {dayEnds:Array(Int64)}), {dayEnds:Array(Int64)}, {dayMasks:Array(UInt32)}, toUInt32(0))) AS days_from
SELECT truncate_value(value) AS shownValue,
  sumForEach(arrayMap(day -> bitTest(days, day) * entity_count, range({dayCount:UInt8}))) AS counts, count() OVER () AS total
FROM (SELECT map_value(value) AS value, days, sum(weight) AS entity_count FROM ({{day_masks}}) WHERE days != 0 GROUP BY value, days)
WHERE {{filters/value-search}}
GROUP BY value
HAVING arrayMax(counts) > 0
ORDER BY {{order}}, value
LIMIT {limit:UInt64} OFFSET {offset:UInt64}
