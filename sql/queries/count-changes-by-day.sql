-- One row per day with matching changes, in order. `changes` and `lines` count the requested timing; a field with
-- `bulkThreshold` or more of them on the day is one line. The other columns count each timing.
WITH visible_changes AS ({{changes}})
SELECT day, sum(requested) AS changes,
  sum(if(requested >= {bulkThreshold:Int64}, 1, requested)) AS lines, -- if bulkThreshold
  changes AS lines, -- unless bulkThreshold
  sum(effective_count) AS effective, sum(backdated_count) AS backdated, sum(scheduled_count) AS scheduled
FROM (
  SELECT {{fragments/local-day}} AS day, sum(change_count) AS total, sumIf(change_count, {{filters/timing}}) AS requested,
    sumIf(change_count, local_at <= {inEffectUntil:Int64}) AS effective_count, sumIf(change_count, local_at > {now:Int64}) AS scheduled_count,
    sumIf(change_count, {{filters/backdated}}) AS backdated_count
  FROM visible_changes
  WHERE {{filters/changes}}
  GROUP BY day
    , field -- if bulkThreshold
  HAVING total > 0
)
GROUP BY day
ORDER BY day
