-- As queries/match-manager-terms, for the elements of `managerValues` that are exactly an id.
WITH visible_assignments AS ({{context/assignments}})
SELECT entity_id AS manager, [entity] AS candidates, entity_id AS id, name
FROM visible_assignments
WHERE valid_to = 8640000000000000 AND entity_id IN {managerValues:Array(String)}
