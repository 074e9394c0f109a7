-- One row per import and quarter of an hour in which it has a dated row between `from` and `until`: the latest such
-- time. Every UTC offset is a multiple of 15 minutes, so the times of one quarter have one local day.
SELECT origin, max(at) AS latest_at
FROM ({{fragments/versions}})
WHERE seq != 4294967295 AND origin != 0 AND at % 86400000 != 0 AND at BETWEEN {from:Int64} AND {until:Int64}
GROUP BY origin, at - positiveModulo(at, 900000)
