-- A condition: `entity` was employed at `opening` and at `closing`.
identity(entity) IN (
  SELECT entity
  FROM visible_assignments
  WHERE has_movement AND valid_from <= {closing:Int64} AND length(employment_movements) % 2 = 1
  GROUP BY entity
  -- Joining and leaving alternate, so an odd number of movements means employed.
  HAVING count() % 2 = 1 AND countIf(valid_from <= {opening:Int64}) % 2 = 1
)
