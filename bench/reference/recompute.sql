-- Recomputes all history: explodes each version, groups by (id, key), aligns the values with the entity's
-- version times (absent is ''), and emits the adjacent pairs that differ.
TRUNCATE TABLE reference_history;

INSERT INTO reference_history
SELECT id, key, change.1, change.2, change.3
FROM (
  SELECT id, key,
    arrayConcat(seen_values, arrayWithConstant(length(absent_times), '')) AS unsorted,
    arraySort((value, time) -> time, unsorted, arrayConcat(seen_times, absent_times)) AS lined_up,
    if(length(seen_times) = length(times), [], arrayExcept(times, seen_times)) AS absent_times,
    arrayFilter(step -> step.2 != step.3, arrayZip(times, arrayPushFront(arrayPopBack(lined_up), ''), lined_up)) AS changes
  FROM (
    SELECT id, pair.1 AS key, groupArray(tracked_at) AS seen_times, groupArray(pair.2) AS seen_values
    FROM reference_snapshots
    ARRAY JOIN JSONExtractKeysAndValues(raw, 'String') AS pair
    WHERE key != 'id' AND key NOT IN {ignored:Array(String)}
    GROUP BY id, key
  ) AS cells
  JOIN (SELECT id, arraySort(groupArray(tracked_at)) AS times FROM reference_snapshots GROUP BY id) AS versions USING id
)
ARRAY JOIN changes AS change
SETTINGS max_bytes_before_external_group_by = 268435456, max_bytes_ratio_before_external_group_by = 0,
  max_block_size = 8192, max_threads = 4
