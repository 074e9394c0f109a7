-- One row per entity and set of names that it has had, limited to the fields that the viewer may read.
-- Only rows that contain one of `searchNeedles` are returned. The match may be in a hidden field, so test `search_text` again.
-- begin unless canReadSearchFields
WITH {{fragments/normalize-text}} AS normalize_text, {{fragments/expand-umlauts}} AS expand_umlauts, {{fragments/entity-name}} AS name,
  mapFilter((field, value) -> field IN {searchedFields:Array(UInt16)}, stored.names) AS names,
  normalize_text({{fragments/search-text}}) AS search_text
-- end
SELECT entity, entity_id, name, names, has_latest_names, search_text,
  remains_employed -- if canReadEmployment
  true AS remains_employed -- unless canReadEmployment
FROM assignments AS stored
PREWHERE multiSearchAny(stored.search_text, {searchNeedles:Array(String)})
WHERE {{fragments/live-assignments}} AND has_new_names
  AND {{fragments/in-scope}}
