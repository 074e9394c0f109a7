-- One row per value that one of `fields` has had, the most frequent first. A longer value would not fit a filter's URL.
SELECT new_value AS value
FROM ({{context/changes}})
WHERE field IN {fields:Array(UInt16)} AND length(new_value) BETWEEN 1 AND 500
GROUP BY value
ORDER BY count() DESC, value
LIMIT {limit:UInt32}
