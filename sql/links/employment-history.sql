-- One row per entity of `entities`: its periods until now, in time order. Each starts at a UTC time.
WITH visible_assignments AS ({{context/assignments}})
SELECT entity, arraySort(groupArray((changed_at, is_employed, hire_date, termination_date))) AS periods
FROM visible_assignments
WHERE valid_from <= {now:Int64} AND identity(entity) IN {entities:Array(UInt32)}
GROUP BY entity
