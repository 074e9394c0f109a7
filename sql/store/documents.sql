-- One row per document, at its latest revision. A deleted document has an empty body.
SELECT kind, key, max(revision) AS latest, argMax(body, revision) AS json
FROM documents
GROUP BY kind, key
ORDER BY kind, key
