-- One row per field with a value among the first stored versions and stated values: up to 40 distinct values.
SELECT field, arraySort(groupUniqArray(40)(leftUTF8(value, 100))) AS samples
FROM (
  SELECT field, value
  FROM (SELECT fields, cells FROM versions WHERE collection = {collection:UInt32} AND {{fragments/committed}} LIMIT 2000)
  ARRAY JOIN fields AS field, cells AS value
  UNION ALL
  SELECT field, value FROM statements WHERE collection = {collection:UInt32} AND {{fragments/committed}} LIMIT 200000
)
WHERE value != ''
GROUP BY field
