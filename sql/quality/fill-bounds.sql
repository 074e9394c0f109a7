-- One row: how many entities were employed at each of `times`, of which the first is now, and how many are joiners, who
-- are employed now but were not at all of them. `gains` has, by field, the opening values of joiners since the earliest
-- time, less everyone's removed values.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}),
  {times:Array(Int64)} AS times, range(length(times)) AS bits,
  (
    SELECT (sumForEach(arrayMap(bit -> bitTest(mask, bit), bits)), groupArrayIf(entity, bitTest(mask, 0) AND bitCount(mask) < length(times)))
    FROM ({{quality/employees}})
  ) AS population
SELECT population.1 AS totals, length(population.2) AS joiner_count, sumMap(map(field, gain)) AS gains
FROM (
  SELECT field, toInt64(count()) AS gain
  FROM visible_changes
  WHERE opening AND local_at > arrayMin(times) AND local_at <= times[1] AND identity(entity) IN (SELECT arrayJoin(population.2))
  GROUP BY field
  UNION ALL
  SELECT field, -sum(change_count) FROM ({{changes}}) WHERE NOT opening AND kind = 'removed' AND local_at > arrayMin(times) GROUP BY field
)
