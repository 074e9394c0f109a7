-- One row per entity in range: its id and key.
SELECT entity_id, entity FROM ({{fragments/entities}}) WHERE {{fragments/in-range}} ORDER BY entity
