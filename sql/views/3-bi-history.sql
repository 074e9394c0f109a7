-- One row per movement or change that has taken effect: context/changes for all collections.
-- A scalar subquery runs before the tables of a nested view are opened, so every row up to the watermark is visible.
CREATE OR REPLACE VIEW bi_internal_history AS
WITH (
  SELECT (groupArray((collection, generation)), groupArray(collection), groupArray(watermark)) FROM bi_internal_collections
) AS live,
  arrayElement(live.3, indexOf(live.2, collection)) AS watermark
SELECT * EXCEPT (collection, generation, commit, void_since)
FROM bi_internal_rows
WHERE has(live.1, (collection, generation)) AND commit <= watermark AND void_since NOT BETWEEN 1 AND watermark
  AND (at <= toUnixTimestamp64Milli(now64(3)) OR NOT stated)
