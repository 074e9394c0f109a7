-- One row per pair in `bulkDays` and `bulkFields`: a sample change, and what all its matching changes have in common.
WITH visible_changes AS ({{context/changes}}), {{fragments/truncate-value}} AS truncate_value
SELECT {{fragments/local-day}} AS day, field,
  truncate_value(argMin(old_value, entity)) AS old, truncate_value(argMin(new_value, entity)) AS new,
  toBool(singleValueOrNull(old_value) IS NOT NULL) AS has_one_old, toBool(singleValueOrNull(new_value) IS NOT NULL) AS has_one_new,
  groupUniqArray(kind) AS kinds, min(changed_at) AS first_at, max(changed_at) AS last_at,
  toBool(min(stated)) AS is_stated, max(recorded_at) AS last_recorded_at
FROM visible_changes
WHERE {{filters/changes}} AND {{filters/timing}}
GROUP BY day, field
HAVING (day, field) IN arrayZip({bulkDays:Array(Int64)}, {bulkFields:Array(UInt16)})
