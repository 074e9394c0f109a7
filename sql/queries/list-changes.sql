-- One row per matching change, by time. `direction` is 1 or -1. With `sortsById`, changes of one time are ordered by
-- entity id and by `fieldRanks` (indexed by field id), which does not depend on the order of imports.
-- `entitySpan` limits a page at a single time to that many entities after its cursor.
WITH visible_changes AS ({{context/changes}}),
  visible_assignments AS ({{context/assignments}}), -- if readsEntityIds
  {{fragments/truncate-value}} AS truncate_value
SELECT entity, field, local_at, changed_at, seq, kind, truncate_value(old_value) AS old, truncate_value(new_value) AS new,
  stated, recorded_at, changed_by, toBool({{filters/backdated}}) AS backdated, department, location, absence_ms
FROM visible_changes
WHERE {{filters/changes}} AND {{filters/timing}}
  AND entity IN (SELECT entity FROM visible_assignments WHERE valid_to > {now:Int64} AND entity_id IN {entityIds:Array(String)}) -- if entityIds
  AND ({{fragments/local-day}}, field) NOT IN arrayZip({excludedDays:Array(Int64)}, {excludedFields:Array(UInt16)}) -- if excludedDays
  -- begin if after
  AND local_at * {direction:Int8} >= {after:Array(Int64)}[1]
  AND [local_at * {direction:Int8}, entity, field, changed_at * {direction:Int8}, seq * {direction:Int8}] > {after:Array(Int64)}
  -- end
  AND entity BETWEEN {after:Array(Int64)}[2] AND {after:Array(Int64)}[2] + {entitySpan:UInt32} -- if entitySpan
ORDER BY local_at * {direction:Int8},
  -- begin if sortsById
  (SELECT groupArrayInsertAt(entity_id, entity) FROM visible_assignments WHERE valid_to > {now:Int64})[entity + 1],
  {fieldRanks:Array(UInt16)}[field],
  -- end
  entity, field, changed_at * {direction:Int8}, seq * {direction:Int8}
LIMIT {limit:UInt64} OFFSET {offset:UInt64}
{{fragments/spill}}
