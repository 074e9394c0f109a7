-- One row per entity that has facts committed after `modelled` or a version at one of `redatedTimes`, or is in `rewritten`.
-- Its changes are rewritten if it is in `rewritten` or a new fact is in its past. Otherwise those after `since` are appended.
-- Its assignments are rewritten if a new fact can affect them. The epochs are those of its live rows.
-- `appendedFields` are the fields of its new facts, if it has at most 16 and its changes are appended; otherwise none.
-- Only the first `limit` entities above the key `after` are returned.
WITH commit > {modelled:UInt64} AS is_new, at IN {redatedTimes:Array(Int64)} AS is_redated
SELECT entity, cells, toBool(is_stored) AS isStored, toBool(rewrites_changes) AS rewritesChanges,
  toBool(NOT is_stored OR rewrites_changes OR affects_roles) AS writesAssignments,
  if(is_stored AND NOT rewrites_changes, latest_old, -8640000000000000) AS since,
  if(is_stored AND NOT rewrites_changes AND length(new_fields) <= 16, new_fields, []) AS appendedFields,
  changes_epoch AS changesEpoch, assignments_epoch AS assignmentsEpoch
FROM (
  SELECT entity, sum(size) + {{model/entity-overhead}} AS cells, max(NOT is_new) AS is_stored, maxIf(at, NOT is_new) AS latest_old,
    is_stored AND (entity IN {rewritten:Array(UInt32)} OR ifNull(minIfOrNull(at, is_new) <= latest_old
      -- Outside UTC, model/all-cells can move a stated date by up to a day.
      -- begin unless hasOnlyVersions
      + 86400000 * max(at % 86400000 = 0) -- unless isUtc
      -- end
      , false)) AS rewrites_changes,
    groupUniqArrayArrayIf(17)(fields, is_new) AS new_fields,
    -- Any stated value can make an entity join that no version has listed.
    max(is_redated OR (is_new AND hasAny(fields, {roleFields:Array(UInt16)}))) OR max(presence) < 1 AS affects_roles
  FROM ({{model/facts}})
  WHERE {{fragments/committed}} AND entity IN (
    SELECT DISTINCT entity
    FROM ({{model/facts}})
    WHERE {{fragments/committed}} AND entity > {after:UInt32} AND (is_new
      OR is_redated -- if redatedTimes
      OR entity IN {rewritten:Array(UInt32)} -- if rewritten
    )
    ORDER BY entity
    LIMIT {limit:UInt32}
  )
  GROUP BY entity
) AS affected
LEFT JOIN (
  SELECT entity, countIf(table_name = 'changes') AS changes_epoch, countIf(table_name = 'assignments') AS assignments_epoch
  FROM superseded
  WHERE {{fragments/live-generation}}
  GROUP BY entity
) AS epochs USING entity
ORDER BY entity
