-- One row per source with a sync or import: the time of its last success, and whether its last run failed.
SELECT source, maxIf(JSONExtractInt(body, 'finishedAt'), status = 'done') AS succeeded_at,
  toBool(argMax(status, id) = 'failed') AS failing
FROM runs FINAL
WHERE kind IN ('sync', 'import') AND status IN ('done', 'held', 'failed')
GROUP BY source
