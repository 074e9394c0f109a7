-- One row per committed entity: its id and its key.
SELECT entity_id, entity
FROM entities
WHERE collection = {collection:UInt32} AND {{fragments/committed}}
