-- One row per listed table that exists: its insertable columns, and whether it is a ReplacingMergeTree.
SELECT table, columns, toBool(table IN (
  SELECT name FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%ReplacingMergeTree'
)) AS replacing
FROM (
  SELECT table, arrayMap(column -> column.2, arraySort(groupArray((position, name)))) AS columns
  FROM system.columns
  WHERE database = currentDatabase() AND table IN {tables:Array(String)} AND default_kind IN ('', 'DEFAULT')
  GROUP BY table
)
ORDER BY table
