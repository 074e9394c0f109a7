-- A join that adds the first value of the group field and its local time, if the entity is listed or hired
-- in the gap of that column which precedes the value.
-- A scalar array of these values takes several times as long.
-- begin if gapEnds
LEFT JOIN (
  SELECT entity, argMin(local_at, change_order) AS first_at, argMin(new_value, change_order) AS first_group_value
  FROM visible_changes
  JOIN (
    SELECT entity, changed_at AS started_at, {gapEnds:Array(Int64)}[arrayLastIndex(start -> start <= started_at, {gapStarts:Array(Int64)})] AS gap_end
    FROM visible_assignments
    WHERE is_listed > was_listed OR is_employed > was_employed OR completes_hire
  ) AS gaps USING entity
  WHERE field IN {gapFields:Array(UInt16)} AND changed_at <= gap_end
  GROUP BY entity
  HAVING min(started_at) <= min(changed_at)
) AS first_values USING entity
-- end
