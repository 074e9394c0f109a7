-- One row per entity in range and field of which it has several cells, as entity * 65536 + field. Most fields never
-- change, so a rebuild saves more by not sorting the others than this statement costs.
SELECT entity * 65536 + field
FROM (SELECT entity, groupArrayArray(fields) AS all_fields FROM ({{model/facts}}) WHERE {{fragments/in-range}} GROUP BY entity)
ARRAY JOIN all_fields AS field, arrayEnumerateUniq(all_fields) AS occurrence
WHERE occurrence = 2
