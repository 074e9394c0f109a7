-- One row per entity in range that was ever listed: when it first was, and whether its latest version lists it.
SELECT entity, minIf(at, presence = 1) AS first_listed_at, toBool(argMax(presence, (at, seq)) = 1) AS is_listed
FROM ({{fragments/versions}})
WHERE presence != 0
GROUP BY entity
HAVING max(presence) = 1
