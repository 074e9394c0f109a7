-- One row per change of an entity's currency or pay period.
WITH visible_changes AS ({{context/changes}})
SELECT entity, field, local_at FROM ({{events/unit-changes}})
