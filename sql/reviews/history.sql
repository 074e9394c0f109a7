-- One row per change and per movement into or out of employment (field 0), scheduled ones too. `is_due` if it took
-- effect between `since` and `until`, or was recorded after `baseline`. Of a hire's opening values only `payFields` can
-- be due, and nothing that the first snapshot opened with. Where another column takes over the pay role, the change of
-- the role replaces those of the columns, so that a raise has a size and unchanged pay has no row.
-- A departure has the field 65535 until it is written, because after a merge one id can have left when the other joined.
SELECT entity, field, local_at, changed_at, seq, old_value, new_value, stated, recorded_at, changed_by,
  (local_at BETWEEN {since:Int64} AND {until:Int64} OR recorded_at > {baseline:Int64})
    AND (NOT opening OR ((field = 0 OR field IN {payFields:Array(UInt16)}) AND (stated OR changed_at != {firstSnapshotAt:Int64}))) AS is_due
FROM (
  SELECT entity, field, local_at, changed_at, seq, opening, old_value, new_value, stated, recorded_at, changed_by
  FROM visible_changes
  -- begin if handoverTimes
  WHERE NOT ((changed_at, field) IN arrayZip({handoverTimes:Array(Int64)}, {handoverFields:Array(UInt16)})
    AND (entity, changed_at) NOT IN (SELECT entity, changed_at FROM visible_assignments WHERE NOT was_employed OR completes_hire))
  UNION ALL
  SELECT entity, {handoverFields:Array(UInt16)}[indexOf({handoverTimes:Array(Int64)}, changed_at)], valid_from, changed_at, toUInt32(0),
    false, old_pay, new_pay, false, recorded_at, ''
  FROM visible_assignments
  WHERE changed_at IN {handoverTimes:Array(Int64)} AND was_employed AND NOT completes_hire AND old_pay != new_pay
    AND (pay_amount IS NOT NULL OR new_pay = '') -- if pairedPayFields
  -- end
  UNION ALL
  SELECT entity, toUInt16(if(kind = 'left', 65535, 0)), valid_from, changed_at, toUInt32(0), toBool(kind = 'joined'), '', toString(kind), stated, recorded_at, ''
  FROM visible_assignments
  ARRAY JOIN employment_movements AS kind
)
