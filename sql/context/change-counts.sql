-- A faster replacement for context/changes in a statement that only sums `change_count` over whole days.
-- It has no entities, values or opening values, and only the `dimension` column of department and location is filled.
-- Without entities it cannot apply a row scope, so it has no rows for a scoped viewer.
SELECT field, local_at, false AS opening, kind, stated, recorded_at, department, location, change_count
FROM change_counts
WHERE {{fragments/live-generation}} AND {{fragments/visible-field}} AND dimension = {dimension:String}
  AND dimension != 'department' -- unless canReadDepartment
  AND dimension != 'location' -- unless canReadLocation
  AND false -- if isScoped
