-- One row per version of the entities in range, in position order. storage/version-rows.ts reads the columns by index.
SELECT entity, at, seq, origin, stated, changed_by, fields, cells, skipped
FROM ({{fragments/versions}})
ORDER BY entity, at, seq
