-- One row: the number of entities that match all `searchWords`.
WITH visible_names AS ({{context/names}})
SELECT uniqExact(entity) AS total
FROM visible_names
WHERE {{filters/search-words}}
