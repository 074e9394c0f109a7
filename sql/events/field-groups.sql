-- One row per assignment in range, with the values of `groupField` before and after `valid_from`. Each change of that
-- field inside an assignment adds a row.
(
  WITH assignments_in_range AS (
    SELECT entity, entity_id, name, valid_from, valid_to, changed_at, observed_at, stated, is_employed, was_employed, is_inferred,
      completes_hire, employment_movements, title, old_title, manager, old_manager, status, fte_units, old_fte_units,
      termination_reason, cause_value, old_pay, new_pay, is_raise, old_level, new_level, level_change
    FROM visible_assignments
    WHERE {{events/in-range}}
  )
  SELECT assignment.*, if(change_at = valid_from AND NOT completes_hire, value_before, value_after) AS old_group_value, value_after AS group_value
  FROM (SELECT *, greatest(observed_at, {since:Int64} - 1) AS read_at FROM assignments_in_range) AS assignment
  ASOF LEFT JOIN (
    -- The changes before `since` are reduced to one row per entity.
    SELECT entity, greatest(local_at, {since:Int64} - 1) AS change_at,
      argMinIf(old_value, change_order, local_at >= {since:Int64}) AS value_before,
      argMax(new_value, change_order) AS value_after
    FROM visible_changes
    WHERE field = {groupField:UInt16} AND local_at <= {observedUntil:Int64}
    GROUP BY entity, change_at
  ) AS earlier ON earlier.entity = assignment.entity AND change_at <= read_at

  UNION ALL

  SELECT assignment.* REPLACE (change_at AS valid_from, change_utc_at AS changed_at, is_change_stated AS stated, true AS was_employed,
      title AS old_title, manager AS old_manager, fte_units AS old_fte_units,
      '' AS old_pay, '' AS new_pay, false AS is_raise, '' AS old_level, '' AS new_level, 'none' AS level_change),
    change_at AS read_at, value_before, value_after
  FROM assignments_in_range AS assignment
  JOIN (
    SELECT entity, local_at AS change_at, max(changed_at) AS change_utc_at, toBool(max(stated)) AS is_change_stated,
      argMin(old_value, change_order) AS value_before, argMax(new_value, change_order) AS value_after
    FROM visible_changes
    WHERE field = {groupField:UInt16} AND local_at BETWEEN {since:Int64} AND {until:Int64}
    GROUP BY entity, change_at
  ) AS inside ON inside.entity = assignment.entity
  WHERE assignment.is_employed AND NOT assignment.is_inferred AND change_at > assignment.valid_from AND change_at < assignment.valid_to
) AS transitions
{{events/first-values}}
