-- One row per change, compared as text, that lib/model/fold-changes.ts needs: each change to `roleFields`, each that
-- may be a respelling in `irregularFields`, and each after the entity's `since`, which is parallel to `entities` unless it is empty.
-- `ordinal` is consecutive for consecutive changes of a field. The columns are read by index.
WITH field IN {roleFields:Array(UInt16)} AS is_role, field IN {irregularFields:Array(UInt16)} AS is_irregular,
  changed_at > transform(entity, {entities:Array(UInt32)}, {since:Array(Int64)}, toInt64(0)) AS is_new -- if since
  false AS is_new -- unless since
SELECT entity, toUInt16(field), changed_at, toUInt32(seq), toUInt32(ordinal), toBool(is_uncertain),
  if(is_new OR is_uncertain, old_value, ''), new_value, toBool(opening), toBool(stated), recorded_at, changed_by
FROM (
  SELECT *, is_irregular AND old_value != '' AND new_value != '' AND NOT {{model/plainly-different}} AS is_uncertain,
    row_number() OVER (PARTITION BY entity, field ORDER BY changed_at, seq) AS ordinal
  FROM ({{model/changes}})
  WHERE (is_role OR is_new OR old_value != '')
    -- begin unless since
    AND (is_role
      OR is_irregular AND (field IN {mergeInto:Array(UInt16)} OR entity * 65536 + field IN ({{model/repeated-fields}})) -- if irregularFields
    )
    -- end
    -- begin if appendedFields
    -- `appendedFields` holds entity * 65536 + field for each new cell of the entities outside `wholeEntities`. The
    -- engine applies this condition before the diff sorts the cells.
    AND (is_role OR entity * 65536 + field IN {appendedFields:Array(UInt64)} OR entity IN {wholeEntities:Array(UInt32)}
      OR field IN {mergeInto:Array(UInt16)})
    -- end
)
WHERE is_role OR is_new OR is_uncertain
ORDER BY entity, changed_at, seq, field
SETTINGS max_threads = 1, optimize_move_to_prewhere = 0
