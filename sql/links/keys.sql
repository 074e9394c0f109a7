-- One row: entities and their link keys. The key is the id, or else the latest value of `field` that is a key,
-- because sources clear a leaver's email.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}),
  {{links/normalize-key}} AS normalize_key
SELECT groupArray(entity) AS entities, groupArray(link_key) AS keys
FROM (
  -- begin if field
  WITH normalize_key(new_value) AS stored_key
  SELECT entity, argMax(stored_key, if(local_at <= {now:Int64}, change_order, toInt128(-1e30))) AS link_key
  FROM visible_changes
  WHERE field = {field:UInt16} AND stored_key != ''
    AND entity IN (SELECT entity FROM visible_changes WHERE field = {field:UInt16} AND normalize_key(new_value) = {linkKey:String}) -- if linkKey
  -- end
  -- begin unless field
  WITH normalize_key(entity_id) AS stored_key
  SELECT entity, any(stored_key) AS link_key
  FROM visible_assignments
  WHERE valid_to > {now:Int64} AND stored_key != ''
    AND stored_key = {linkKey:String} -- if linkKey
  -- end
    AND entity = {entity:UInt32} -- if entity
  GROUP BY entity
)
WHERE link_key = {linkKey:String} -- if linkKey
