-- One row per element of `dayEnds` and entity that was then employed and had a number in `valueField`.
-- The unit is the value's own currency or percent sign (`symbol`), its `currency` field and its `pay_period` field.
WITH {{fragments/map-value}} AS map_value, {{events/get-group}} AS get_group, day_values AS (
    SELECT entity, field, arrayFirst(time -> time >= applies_at, {dayEnds:Array(Int64)}) AS day_end, argMax(new_value, change_order) AS value
    FROM visible_changes
    WHERE ({{fragments/applies-at}} AS applies_at) <= {dayEnds:Array(Int64)}[-1]
    GROUP BY entity, field, day_end
  )
SELECT employees.day_end AS day_end, assumeNotNull(parsed_amount) AS amount, symbol,
  if({hasCurrency:Bool}, employees.currency, '') AS currency, if({isPay:Bool}, employees.pay_period, '') AS pay_period,
  get_group(group_value) AS group_name -- unless gapEnds
  get_group(if(first_group_value != '' AND employees.day_end < first_at, first_group_value, group_value)) AS group_name -- if gapEnds
FROM (
  SELECT entity, day_end,
    pay_amount AS parsed_amount, pay_symbol AS symbol, -- if isPay
    -- begin if hasRoleGroups
    {groupRole:Identifier} AS group_value, -- if groupRole
    '' AS group_value, -- unless groupRole
    -- end
    first_at, first_group_value, -- if gapEnds
    currency, pay_period
  FROM visible_assignments
  {{events/first-values}}
  ARRAY JOIN arrayFilter(time -> time >= valid_from AND time < valid_to, {dayEnds:Array(Int64)}) AS day_end
  WHERE is_employed AND valid_to > {dayEnds:Array(Int64)}[1] AND valid_from <= {dayEnds:Array(Int64)}[-1]
) AS employees
-- begin unless isPay
ASOF JOIN (
  SELECT entity, day_end, quantity.1 AS parsed_amount, quantity.2 AS symbol
  FROM (SELECT entity, day_end, parse_quantity(value) AS quantity FROM day_values WHERE field = {valueField:UInt16})
) AS amounts ON amounts.entity = employees.entity AND amounts.day_end <= employees.day_end
-- end
-- begin unless hasRoleGroups
ASOF LEFT JOIN (SELECT entity, day_end, value AS group_value FROM day_values WHERE field = {groupField:UInt16}) AS groups
  ON groups.entity = employees.entity AND groups.day_end <= employees.day_end
-- end
-- A code such as 12E345 parses as infinity.
WHERE isFinite(parsed_amount)
  AND parsed_amount != 0 -- if omitsZero
  AND symbol = {unit:Array(String)}[1] AND currency = {unit:Array(String)}[2] AND pay_period = {unit:Array(String)}[3] -- if unit
  AND group_name IN {groups:Array(String)} -- if groups
