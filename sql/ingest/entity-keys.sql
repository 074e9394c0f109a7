-- One row per given id that has an entity key.
SELECT entity_id, entity FROM ({{fragments/entities}}) WHERE entity_id IN {ids:Array(String)}
