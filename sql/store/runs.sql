-- One row per run, at its latest revision, newest first.
SELECT body AS json
FROM runs FINAL
WHERE id < {before:UInt64}
  AND (empty({ids:Array(UInt64)}) OR id IN {ids:Array(UInt64)})
  AND ({source:String} = '' OR source = {source:String})
  AND (empty({kinds:Array(String)}) OR kind IN {kinds:Array(String)})
ORDER BY id DESC
LIMIT {limit:UInt32}
