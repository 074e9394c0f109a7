-- One row: the entities employed at `asOf` in name order, and for each the 1-based index of its manager value.
-- With `needles`, they are unordered, and a value is empty unless it contains one.
WITH visible_assignments AS ({{context/assignments}}), {{fragments/normalize-text}} AS normalize_text,
  arrayDistinct(groupArray(value)) AS distinct_values
SELECT groupArray(entity) AS entities, arrayEnumerateDense(groupArray(value)) AS valueIndexes,
  distinct_values AS managerValues -- unless needles
  arrayMap(text -> if(multiSearchAny(normalize_text(text), {needles:Array(String)}), text, ''), distinct_values) AS managerValues -- if needles
FROM (
  SELECT entity, leftUTF8(manager, 200) AS value
  FROM visible_assignments
  WHERE valid_from <= {asOf:Int64} AND valid_to > {asOf:Int64} AND is_employed
  ORDER BY sort_name, entity_id -- unless needles
)
