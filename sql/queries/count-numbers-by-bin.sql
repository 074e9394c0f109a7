-- One row per non-empty bin of one unit. The index is rounded first, because 0.3 / 0.1 is slightly less than 3.
WITH visible_assignments AS ({{context/assignments}}),
  {{fragments/amount-lambdas}}, -- unless isPay
  visible_changes AS ({{context/changes}})
SELECT toInt32(least(greatest(floor(round((amount - {start:Float64}) / {binWidth:Float64}, 9)), 0), {binCount:Float64} - 1)) AS index,
  count() AS count, min(amount) AS min, max(amount) AS max
FROM ({{numbers/samples}})
GROUP BY index
