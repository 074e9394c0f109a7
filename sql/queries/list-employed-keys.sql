-- One row: the keys of the entities that are employed at `asOf`.
SELECT groupArray(entity) AS entities
FROM ({{context/assignments}})
WHERE is_employed AND valid_from <= {asOf:Int64} AND valid_to > {asOf:Int64}
