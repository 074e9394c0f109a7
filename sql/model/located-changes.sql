-- One row per row of `derived_changes`, with the entity's live assignment at that time.
-- The columns are those of the table `changes` from `entity` on. It must agree with lib/model/change-rows.ts.
WITH {{fragments/local-time}} AS to_local_time
SELECT entity, toUInt16(field), toInt64(to_local_time(changed_at)), changed_at, toUInt32(seq), toBool(opening), old_value, new_value,
  toBool(stated), recorded_at, changed_by, department, location, if(changed_at = started_at, absence_ms, toInt64(0))
FROM derived_changes
ASOF LEFT JOIN (
  SELECT entity, changed_at, changed_at AS started_at, absence_ms,
    leftUTF8(department, 200) AS department, leftUTF8(location, 200) AS location
  FROM assignments
  WHERE {{fragments/live-assignments}} AND {{fragments/in-range}} AND NOT is_inferred
) AS assignment USING (entity, changed_at)
