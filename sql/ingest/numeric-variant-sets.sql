-- One row per set of entities whose ids are the same integer, such as 007 and 7, with its lowest entity key.
SELECT min(entity) AS variant_set
FROM ({{fragments/entities}})
WHERE match(entity_id, '^\\d+(\\.0+)?$')
GROUP BY replaceRegexpAll(entity_id, '^0+|\\.0+$', '')
HAVING count() > 1
