-- One row per entity of `entities` and field of `fields`: its values until now as (UTC time, order, value), in order.
WITH visible_changes AS ({{context/changes}})
SELECT entity, field, arraySort(groupArray((changed_at, seq, new_value))) AS changes
FROM visible_changes
WHERE field IN {fields:Array(UInt16)} AND local_at <= {now:Int64} AND identity(entity) IN {entities:Array(UInt32)}
GROUP BY entity, field
