-- `visible_assignments`, with the value of `valueField` at `asOf` as `value`.
SELECT *
FROM visible_assignments
LEFT JOIN (
  SELECT entity, argMax(new_value, change_order) AS value
  FROM visible_changes
  WHERE field = {valueField:UInt16} AND {{fragments/applies-at}} <= {asOf:Int64}
  GROUP BY entity
) AS field_values USING entity
