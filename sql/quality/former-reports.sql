-- One row per entity of `entities` that once had a manager value other than its current one.
WITH visible_assignments AS ({{context/assignments}})
SELECT entity
FROM visible_assignments
WHERE valid_from <= {now:Int64} AND identity(entity) IN {entities:Array(UInt32)}
GROUP BY entity
HAVING uniqExactIf(manager, manager != '') > (argMax(manager, valid_from) != '')
