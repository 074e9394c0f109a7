-- One row per entity of `entities` that has a movement into or out of employment up to `asOf`: the last one.
WITH {{fragments/truncate-value}} AS truncate_value
SELECT entity, entity_id, changed_at, employment_movements[-1] AS kind, cause_field, stated, recorded_at,
  truncate_value(department) AS shown_department
FROM ({{context/assignments}})
WHERE entity IN {entities:Array(UInt32)} AND notEmpty(employment_movements) AND valid_from <= {asOf:Int64}
ORDER BY entity, valid_from DESC, changed_at DESC
LIMIT 1 BY entity
