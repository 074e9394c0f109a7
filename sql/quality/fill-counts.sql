-- One row per field of `countedFields`: for each of `times`, how many employed entities had a value. A value is present if it
-- was set more often than removed. Each time except the first, which is now, is the end of a day.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}),
  {times:Array(Int64)} AS times, range(length(times)) AS bits,
  (SELECT groupArrayInsertAt(mask, entity) FROM ({{quality/employees}})) AS masks
SELECT field AS field_id, sumForEach(arrayMap((time, bit) -> if(bitTest(mask, bit) AND day <= time, net_count, 0), times, bits)) AS filled
FROM (
  SELECT field, masks[entity + 1] AS mask, greatest({{fragments/local-day}}, arrayMin(times)) AS day, sum(net) AS net_count
  FROM (
    -- An opening value is never empty, so its text is not read.
    SELECT field, entity, local_at, toInt16(1) AS net FROM visible_changes WHERE opening
    UNION ALL
    SELECT field, entity, local_at, notEmpty(new_value) - notEmpty(old_value) AS net FROM visible_changes WHERE NOT opening AND net != 0
  )
  WHERE field IN {countedFields:Array(UInt16)} AND local_at <= times[1]
  GROUP BY field, mask, day
)
GROUP BY field
ORDER BY field
