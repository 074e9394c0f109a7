-- One row per stored version or statement, including earlier revisions: its time, fields and size in cells.
SELECT entity, at, commit, fields, fields.size0 + 1 AS size, presence FROM versions WHERE collection = {collection:UInt32}
-- begin unless hasOnlyVersions
UNION ALL
SELECT entity, effective_at, commit, [field], 1, 0 FROM statements WHERE collection = {collection:UInt32}
-- end
