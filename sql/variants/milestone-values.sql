-- `visible_assignments`, with the duration or time named by `milestone` as `value`.
SELECT *
FROM visible_assignments
LEFT JOIN (
  SELECT entity, ifNull(toString(multiIf({milestone:String} = 'tenure', ended_at - employed_at,
    {milestone:String} = 'timeInTitle', ended_at - titled_at, raised_at)), '') AS value
  FROM ({{entities/milestones}})
) AS milestone_values USING entity
