-- One row per field with matching changes, the largest count first.
WITH visible_changes AS ({{changes}})
SELECT field, sum(total) AS changes, sum(initial_count) AS initial, sum(removed_count) AS removed, max(day) AS lastDay
FROM (
  SELECT field, {{fragments/local-day}} AS day, sum(change_count) AS total,
    sumIf(change_count, kind = 'initial') AS initial_count, sumIf(change_count, kind = 'removed') AS removed_count
  FROM visible_changes
  WHERE {{filters/changes}} AND {{filters/timing}}
  GROUP BY field, day
  HAVING total > 0
)
GROUP BY field
ORDER BY changes DESC, field
