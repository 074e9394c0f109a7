-- One row per change to a field that the viewer may read, including scheduled changes (`local_at` > `now`).
-- A field's value at a time is argMax(new_value, change_order) over its rows up to that time.
SELECT entity, field, local_at, changed_at, seq, toInt128(changed_at) * 4294967296 + seq AS change_order, opening,
  old_value, new_value, {{fragments/kind}} AS kind, stated, recorded_at, changed_by, absence_ms,
  department, -- if canReadDepartment
  '' AS department, -- unless canReadDepartment
  location, -- if canReadLocation
  '' AS location, -- unless canReadLocation
  1 AS change_count
FROM changes
WHERE {{fragments/live-changes}} AND {{fragments/visible-field}}
  AND {{fragments/in-scope}}
