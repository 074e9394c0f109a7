-- One row per field that changes between `opening` and `closing`: the number of entities whose value differs, as text.
-- Each old value is the previous new value, so only the first and the last remain in a cell's sum of `hash_difference`.
-- `is_counted` is not in WHERE, where the engine would evaluate it for every row of each granule that it reads.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}})
SELECT field, sum(difference_count) AS differences, toBool(sum(change_count) > differences) AS hasRepeatedChanges
FROM (
  WITH {{filters/employed-at-both}} AS is_counted, (cityHash64(new_value) - cityHash64(old_value)) * is_counted AS hash_difference
  SELECT field, sum(is_counted) AS change_count,
    sum(hash_difference) != 0 AS difference_count -- unless isLongRange
    arrayCount(total -> total != 0, sumResample(0, 16, 1)(hash_difference, entity % 16)) AS difference_count -- if isLongRange
  FROM visible_changes
  WHERE {{filters/differences}}
  GROUP BY field, entity -- unless isLongRange
  GROUP BY field, intDiv(entity, 16) -- if isLongRange
)
GROUP BY field
SETTINGS max_bytes_before_external_group_by = 268435456, max_bytes_ratio_before_external_group_by = 0
