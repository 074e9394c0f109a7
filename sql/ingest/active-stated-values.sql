-- One row per entity in range: its unretracted stated values.
SELECT entity, groupArray((field, effective_at, value, changed_by)) AS active
FROM ({{fragments/statements}})
WHERE NOT retracted
GROUP BY entity
