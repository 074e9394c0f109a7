-- Inserts the reference model's snapshots as its load step would have stored them.
INSERT INTO reference_snapshots
SELECT id, {start:Int64} + toInt64(v) * {stepMs:Int64},
  cityHash64(arraySort(JSONExtractKeysAndValues(raw, 'String'))), raw
FROM ({{bench/records}})
SETTINGS max_block_size = 1000
