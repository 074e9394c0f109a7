-- One row: the ids of those who are employed directly before `since`, and count in one of `groups`.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}), {{events/transitions}}
SELECT groupArray(entity_id) AS ids
FROM {{transitions}}
WHERE {{events/in-range}} AND is_employed AND new_group IN {groups:Array(String)}
