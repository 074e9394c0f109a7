-- One row per listed entity, field and pair of values between which the field changed at least `minChangeCount` times,
-- in both directions, since `since`. Each step narrows the cells: the first reads no values, and the second holds none.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}),
  recent_changes AS (
    SELECT entity, field, old_value, new_value, entity * 65536 + field AS cell,
      cityHash64(cell, bitXor(cityHash64(old_value), cityHash64(new_value))) AS pair_hash
    FROM visible_changes
    WHERE NOT opening AND local_at BETWEEN {since:Int64} AND {now:Int64} AND field NOT IN {ignoredFields:Array(UInt16)}
  ),
  -- Counting within each field's array is several times faster than one hash table of all cells.
  repeated_cells AS (
    SELECT arrayJoin(arrayFilter((key, ordinal) -> ordinal = {minChangeCount:UInt32}, groupArray(entity) AS keys, arrayEnumerateUniq(keys))) * 65536 + field
    FROM recent_changes
    GROUP BY field
  ),
  flipping_cells AS (
    SELECT any(cell) FROM recent_changes WHERE cell IN repeated_cells GROUP BY pair_hash HAVING count() >= {minChangeCount:UInt32}
  )
SELECT entity, field, values, change_count
FROM (
  SELECT entity, sort_name FROM visible_assignments WHERE valid_from <= {now:Int64} AND valid_to > {now:Int64} AND is_listed
) AS listed
JOIN (
  SELECT entity, field, [leftUTF8(min(old_value), 200), leftUTF8(max(old_value), 200)] AS values, count() AS change_count
  FROM recent_changes
  WHERE cell IN flipping_cells
  GROUP BY entity, field, pair_hash
  HAVING change_count >= {minChangeCount:UInt32} AND min(old_value) != max(old_value)
) AS pairs USING entity
ORDER BY change_count DESC, sort_name, entity, field, values
