-- One row per collection that has history, for the other views: its live generation, and its unrestricted fields.
-- Until the next rebuild, a field still includes the fields that were merged into it when the model was built.
CREATE OR REPLACE VIEW bi_internal_collections AS
SELECT collection, collection_name, JSONExtractUInt(last_model, 'generation') AS generation,
  JSONExtractUInt(last_model, 'commit') AS watermark,
  arrayFilter(each -> each.policy = 'tracked' AND NOT has(tainted, each.id), all_fields) AS fields
FROM (
  SELECT collection, argMaxIf(model, id, model != '') AS last_model,
    JSONExtract(argMaxIf(catalog, id, catalog != ''), 'fields',
      'Array(Tuple(id UInt16, name String, sourceLabel String, adminLabel String, policy String))') AS all_fields,
    arrayMap(each -> each.id, arrayFilter(each -> each.policy != 'tracked', all_fields)) AS hidden,
    arrayFilter((target, merged) -> has(hidden, merged),
      JSONExtract(last_model, 'plan', 'mergeInto', 'Array(UInt16)'),
      JSONExtract(last_model, 'plan', 'mergeFrom', 'Array(UInt16)')) AS tainted
  FROM commits
  GROUP BY collection
  HAVING last_model != ''
) AS state
JOIN (
  SELECT spec.id AS collection, if(spec.part = '', key, concat(key, '/', spec.part)) AS collection_name
  FROM (SELECT key, argMax(body, revision) AS json FROM documents WHERE kind = 'source' GROUP BY key)
  ARRAY JOIN JSONExtract(json, 'collections', 'Array(Tuple(id UInt32, part String))') AS spec
) AS named USING collection
