-- One row per collection with stored rows. A collection's entities are written before any row that references
-- them.
SELECT collection, toBool(max(committed)) AS committed
FROM (
  SELECT DISTINCT collection, 1 AS committed FROM commits
  UNION ALL
  SELECT DISTINCT collection, 0 FROM entities
)
GROUP BY collection
