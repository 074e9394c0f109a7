-- One row per day and unit, and with `byGroup` one more per group. Quartiles are interpolated like Excel's QUARTILE.INC.
WITH visible_assignments AS ({{context/assignments}}),
  {{fragments/amount-lambdas}}, -- unless isPay
  visible_changes AS ({{context/changes}})
SELECT day_end AS dayEnd,
  {unit:Array(String)} AS unitParts, -- if unit
  [symbol, currency, pay_period] AS unitParts, -- unless unit
  toBool(is_total) AS isTotal, if(is_total, '', group_name) AS group, -- if byGroup
  true AS isTotal, '' AS group, -- unless byGroup
  toBool(min(amount = floor(amount))) AS isInteger,
  count() AS count, avg(amount) AS mean, quantilesExactInclusive(0, 0.25, 0.5, 0.75, 1)(amount) AS quartiles
FROM ({{numbers/samples}})
ARRAY JOIN [true, false] AS is_total -- if byGroup
GROUP BY
  symbol, currency, pay_period, -- unless unit
  is_total, group, -- if byGroup
  day_end
ORDER BY day_end, count DESC, unitParts, group
