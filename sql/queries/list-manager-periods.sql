-- One row: all periods of employment, ordered by entity and time, and for each the 1-based index of its manager value.
WITH visible_assignments AS ({{context/assignments}})
SELECT groupArray(entity) AS entities, groupArray(valid_from) AS starts, groupArray(valid_to) AS ends,
  arrayEnumerateDense(groupArray(manager)) AS valueIndexes, arrayDistinct(groupArray(manager)) AS managerValues
FROM (
  SELECT entity, valid_from, valid_to, manager
  FROM visible_assignments
  WHERE is_employed AND valid_from <= {now:Int64}
  ORDER BY entity, valid_from
)
