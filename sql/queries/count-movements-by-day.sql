-- One row per day with movements into or out of `population`, in order.
WITH visible_assignments AS ({{context/assignments}}), valid_from AS local_at
SELECT {{fragments/local-day}} AS day,
  countIf(kind = 'joined') AS joined, countIf(kind = 'returned') AS returned, countIf(kind = 'left') AS left
FROM visible_assignments
ARRAY JOIN if({population:String} = 'employed', employment_movements, listing_movements) AS kind
WHERE has_movement AND valid_from BETWEEN {since:Int64} AND {until:Int64} AND valid_to >= {since:Int64}
  AND recorded_at BETWEEN {recordedSince:Int64} AND {recordedUntil:Int64} -- if hasRecordedRange
GROUP BY day
ORDER BY day
