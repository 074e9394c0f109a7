-- A condition on `visible_assignments`: every entity filter.
{{filters/population}}
-- begin if requiredConditionCount
AND identity(entity) IN (
  SELECT entity FROM condition_matches WHERE NOT is_negated GROUP BY entity HAVING count() = {requiredConditionCount:UInt16}
)
-- end
AND identity(entity) NOT IN (SELECT entity FROM condition_matches WHERE is_negated) -- if hasNegatedCondition
-- A leaver is not employed at `asOf`, but was before, or has an earlier termination date. 1900-01-01 means "no date".
-- begin if leaversOnly
AND NOT is_employed
AND (left(termination_date, 10) BETWEEN '1901' AND toString(toDate32(fromUnixTimestamp64Milli({asOf:Int64})))
  OR identity(entity) IN (SELECT entity FROM visible_assignments WHERE has_movement AND is_employed AND valid_from <= {asOf:Int64}))
-- end
AND title IN {titles:Array(String)} -- if titles
AND department IN {departments:Array(String)} -- if departments
AND location IN {locations:Array(String)} -- if locations
AND manager IN {managers:Array(String)} -- if managers
AND status IN {statuses:Array(String)} -- if statuses
AND entity_id IN {entityIds:Array(String)} -- if entityIds
AND identity(entity) IN (SELECT entity FROM visible_names WHERE {{filters/search-words}}) -- if searchWords
-- For other fields, the (field, value) pairs are in `filterFields` and `filterValues`. A field without changes is empty,
-- so an entity matches if it gained each of the `requiredFieldCount` fields that must not be empty, and lost no other.
-- If that count is 0, the subquery lists the entities that do not match. `identity` skips a slow index analysis.
-- begin if filterFields
AND ({requiredFieldCount:UInt16} > 0) = (identity(entity) IN (
  WITH arrayZip({filterFields:Array(UInt16)}, {filterValues:Array(String)}) AS accepted
  SELECT entity
  FROM (
    SELECT entity, argMax((field, new_value) IN accepted, change_order) - ((field, '') IN accepted) AS gain
    FROM visible_changes
    WHERE field IN {filterFields:Array(UInt16)} AND {{fragments/applies-at}} <= {asOf:Int64}
    GROUP BY entity, field
  )
  GROUP BY entity
  HAVING (sum(gain) = {requiredFieldCount:UInt16}) = ({requiredFieldCount:UInt16} > 0)
))
-- end
