-- One row per change to the entities in range: a cell that differs from the one before it, unless it is a respelling.
-- This is the only diff. Rebuilds, incremental steps, verification and timelines all run it.
-- `old_value` is the previous change's `new_value`, so a value keeps its first spelling until it changes.
WITH stored_versions AS ({{fragments/versions}}), stated_values AS ({{fragments/statements}}),
  field_versions AS ({{versions}})
SELECT entity, field, at AS changed_at, seq,
  previous_value AS old_value, -- unless hasRespellings
  lagInFrame(value) OVER previous AS old_value, -- if hasRespellings
  value AS new_value, arrived AND old_value = '' AS opening, stated,
  origin AS recorded_at, -- unless undoneOrigins
  transform(origin, {undoneOrigins:Array(Int64)}, {inheritingOrigins:Array(Int64)}, origin) AS recorded_at, -- if undoneOrigins
  changed_by
FROM (
  SELECT entity, field, at, seq, arrived, value, stated, origin, changed_by, lagInFrame(value) OVER previous AS previous_value
  FROM ({{cells}})
  WHERE entity NOT IN {mergedEntities:Array(UInt32)} -- if mergedEntities
  WINDOW previous AS (PARTITION BY entity, field ORDER BY at, seq ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)
)
WHERE previous_value != value
-- begin if hasRespellings
  AND (entity, field, at, seq) NOT IN (
    SELECT entity, field, at, seq FROM respellings WHERE {{fragments/live-changes}} AND {{fragments/in-range}}
  )
WINDOW previous AS (PARTITION BY entity, field ORDER BY at, seq ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)
-- end
