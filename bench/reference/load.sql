-- Loads an export as JSON text, and appends the records whose hash differs from their previous version's.
TRUNCATE TABLE reference_export;

INSERT INTO reference_export
SELECT JSONExtractString(line, 'id'), {at:Int64}, line FROM file({path:String}, LineAsString);

INSERT INTO reference_snapshots
SELECT id, tracked_at,
  cityHash64(arraySort(arrayFilter(pair -> pair.1 NOT IN {ignored:Array(String)}, JSONExtractKeysAndValues(raw, 'String')))) AS hash, raw
FROM reference_export FINAL
WHERE (id, hash) NOT IN (SELECT id, argMax(hash, tracked_at) FROM reference_snapshots GROUP BY id)
