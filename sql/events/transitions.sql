-- Named expressions for a WITH clause, over a row of `{{transitions}}`: the events that start an assignment.
-- A subquery would take three times as long to plan. docs/people-analytics.md defines each event.
{{fragments/map-value}} AS map_value, {{events/get-group}} AS get_group,
-- begin if hasRoleGroups
'' AS old_group_value, '' AS group_value, -- unless groupRole
{oldGroupRole:Identifier} AS old_group_value, {groupRole:Identifier} AS group_value, -- if groupRole
-- end
get_group(old_group_value) AS old_group, get_group(group_value) AS new_group, -- unless gapEnds
-- If an entity starts in imports that lack the column, its first value also applies before its time.
get_group(if(first_group_value != '' AND valid_from <= first_at, first_group_value, old_group_value)) AS old_group, -- if gapEnds
get_group(if(first_group_value != '' AND valid_from < first_at, first_group_value, group_value)) AS new_group, -- if gapEnds
is_employed AND was_employed AS stays_employed,
NOT was_employed AND has(employment_movements, 'returned') AS is_rehire,
NOT was_employed AND NOT is_rehire AS is_hire,
NOT is_employed AS is_termination,
stays_employed AND old_group != new_group AS is_transfer,
stays_employed AND (level_change = 'higher' OR is_raise AND (level_change = 'unnumbered'
  OR changed_at <= {levelsUnknownUntil:Int64} AND old_title != '' AND old_title != title)) AS is_promotion,
stays_employed AND is_raise AS is_pay_raise,
stays_employed AND old_manager != '' AND old_manager != manager AS is_manager_change,
stays_employed AND old_fte_units != fte_units AS is_fte_change,
if(is_employed, '', {{events/termination-reason}}) AS reason
