-- One row per change in Fieldtrail's live history, in the shape of the reference's.
SELECT entity_id AS id, {fieldNames:Array(String)}[field] AS key, changed_at AS at, old_value, new_value
FROM (SELECT * FROM changes WHERE {{fragments/live-changes}}) AS change
JOIN ({{fragments/entities}}) AS known USING entity
WHERE field != 0
