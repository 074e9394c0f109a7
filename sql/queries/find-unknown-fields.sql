-- One row per field of `fields` that has had a value: the local time of the earliest.
WITH visible_changes AS ({{context/changes}})
SELECT field, min(local_at) AS first_at
FROM visible_changes
WHERE field IN {fields:Array(UInt16)}
GROUP BY field
