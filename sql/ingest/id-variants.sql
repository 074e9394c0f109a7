-- One row per set of entities whose ids are variants of one another and of one of `ids`: equal without a leading
-- apostrophe, leading zeros or a zero fraction, or email addresses that are equal in lower case.
WITH id -> if(id LIKE '%@%', lowerUTF8(id), replaceRegexpAll(id, '(^|")\'?0*(\\d+)(?:[.,]0+)?("|$)', '\\1\\2\\3')) AS normalize_id,
  -- Variants also agree in this form, which is many times faster to compute for every entity.
  id -> translate(lowerUTF8(id), '\'0.,', '') AS strip_id
SELECT groupArray((entity, entity_id)) AS members
FROM ({{fragments/entities}})
WHERE strip_id(entity_id) IN (SELECT strip_id(arrayJoin({ids:Array(String)})))
GROUP BY normalize_id(entity_id)
-- `any` keeps the engine from normalizing the rows that `strip_id` excludes.
HAVING count() > 1 AND normalize_id(any(entity_id)) IN (SELECT normalize_id(arrayJoin({ids:Array(String)})))
