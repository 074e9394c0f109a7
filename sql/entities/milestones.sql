-- One row per entity that was employed by `asOf`: the times in its latest employment from which tenure, time in title
-- and the last raise are measured. Ongoing durations end at `durationEnd`. An empty `entities` selects all.
SELECT entity, maxIf(valid_from, is_employed AND notEmpty(employment_movements)) AS started_at,
  max(is_employed AND valid_to > {asOf:Int64}) AS is_ongoing,
  if(is_ongoing, greatest({durationEnd:Int64}, max(valid_from)), maxIf(valid_from, notEmpty(employment_movements))) AS ended_at,
  -- History can start after the first hire, so an earlier hire date takes precedence. 1900-01-01 means "no date".
  if(max(has(employment_movements, 'returned')), started_at, least(started_at, ifNull(
    toInt64(toInt32(toDate32OrNull(left(anyIf(hire_date, valid_to > {asOf:Int64}), 10))) AS hire_day) * if(hire_day > -25000, 86400000, NULL),
    started_at))) AS employed_at,
  -- The first title is no change, but one that follows a removed title is.
  if(max(old_title != '' AND old_title != title), greatest(started_at, maxIf(valid_from, is_employed AND old_title != title)), started_at) AS titled_at,
  if((maxIfOrNull(valid_from, is_employed AND is_raise) AS last_raise_at) > started_at, last_raise_at, NULL) AS raised_at
FROM visible_assignments
WHERE valid_from <= {asOf:Int64}
  AND (has_movement OR valid_to > {asOf:Int64}
    OR old_title != title -- if readsTitles
    OR is_raise -- if fields
  )
  AND identity(entity) IN {entities:Array(UInt32)} -- if entities
GROUP BY entity
HAVING max(is_employed)
