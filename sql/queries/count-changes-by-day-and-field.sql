-- One row per day and field with matching changes, the largest count first.
WITH visible_changes AS ({{changes}})
SELECT {{fragments/local-day}} AS day, field, sum(change_count) AS changes
FROM visible_changes
WHERE {{filters/changes}} AND {{filters/timing}}
GROUP BY day, field
HAVING changes > 0
ORDER BY changes DESC, field
