-- As context/changes, but also the superseded rows of the live generation. A row was live from the commit `added_by`
-- until one superseded its `epoch_key`. A rebuild writes commit 0, so its rows date from their recording.
SELECT entity, field, local_at, changed_at, seq, old_value, new_value, {{fragments/kind}} AS kind, stated, recorded_at,
  changed_by, if(commit = 0, toUInt64(recorded_at), commit) AS added_by, epoch * 4294967296 + entity AS epoch_key
FROM changes
WHERE {{fragments/live-generation}} AND field IN {visibleFields:Array(UInt16)}
  AND {{fragments/in-scope}}
