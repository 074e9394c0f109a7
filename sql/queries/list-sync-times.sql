-- One row per day on which the source was read: the time at which the first run of that day ended. A first load
-- counts once, however many commits it has. The demo's run spans months, so a pause of a day also ends a run.
SELECT min(id) AS at
FROM (
  SELECT id, leadInFrame(id) OVER (PARTITION BY run ORDER BY id ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING) AS next_id
  FROM commits
  WHERE collection = {collection:UInt32} AND id <= {watermark:UInt64} AND (captures OR event != '' OR cursors != '')
)
WHERE next_id = 0 OR next_id > id + 86400000
GROUP BY toDate(fromUnixTimestamp64Milli(toInt64(id), {timeZone:String}))
ORDER BY at
