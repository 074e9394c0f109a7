-- One row, with parallel arrays over the current and scheduled assignments: the entity, its id, and 1 if it is employed
-- now, 2 if it will be, and otherwise 0. The ids are link keys, or empty if the key is a field.
WITH visible_assignments AS ({{context/assignments}}), {{links/normalize-key}} AS normalize_key
SELECT groupArray(entity) AS entities, groupArray(is_employed * (1 + (valid_from > {now:Int64}))) AS states,
  [] AS keys -- if keyField
  groupArray(normalize_key(entity_id)) AS keys -- unless keyField
FROM visible_assignments
WHERE valid_to > {now:Int64}
