-- As context/changes, plus field 0, read from `derived_changes` (model/changes) instead of the stored table.
-- The table is ordered by field and time, so deriving is faster for many fields of few entities.
WITH {{fragments/local-time}} AS to_local_time
SELECT entity, field, to_local_time(changed_at) AS local_at, changed_at, seq, toInt128(changed_at) * 4294967296 + seq AS change_order,
  opening, old_value, new_value, {{fragments/kind}} AS kind, stated, recorded_at, changed_by
FROM derived_changes
WHERE (field = 0 OR field IN {visibleFields:Array(UInt16)}) AND {{fragments/in-scope}}
