-- One row: a collection's latest commit ids, the latest value of each part of its state, and all its events, as of
-- the commits up to `until`.
SELECT max(id) AS head, maxIf(id, captures) AS captured,
  maxIf(id, captures OR catalog != '' OR event != '') AS edited,
  argMaxIf(catalog, id, catalog != '') AS last_catalog,
  argMaxIf(cursors, id, cursors != '') AS last_cursors,
  argMaxIf(model, id, model != '') AS last_model,
  arraySort(groupUniqArrayIf(id, model != '')) AS model_commits,
  arraySort(groupUniqArrayIf((id, run, event), event != '')) AS events
FROM commits
WHERE collection = {collection:UInt32} AND id <= {until:Int64}
