-- Writes the open review: one row per difference between history and everything that was signed. A due change that was
-- never signed is new. A signed one is corrected if its values differ, and retracted if history no longer has it.
-- The difference is cumulative, so no change can fall between two reviews or appear in both.
INSERT INTO review_rows
WITH visible_changes AS ({{context/changes}}), visible_assignments AS ({{context/assignments}}),
  history AS ({{reviews/history}}), stored_rows AS ({{reviews/stored-rows}}),
  {{fragments/amount-lambdas}},

-- Only the buckets are compared whose due changes and signed rows have different checksums. A change is hashed as a new
-- row with the ordinal 1, so a bucket with any other signed row is always compared.
(intDiv(changed_at, 86400000), entity % 64) AS bucket,
(
  SELECT groupArray(changed_bucket) FROM (
    SELECT bucket AS changed_bucket FROM (
      SELECT entity, changed_at, cityHash64(entity, field, changed_at, toUInt32(1), 'new', old_value, new_value) AS hash, true AS is_current
      FROM history
      WHERE is_due
      UNION ALL
      SELECT entity, changed_at, cityHash64(entity, field, changed_at, ordinal, status, old_value, new_value), false
      FROM stored_rows
      WHERE generation != {previousGeneration:UInt64}
    )
    GROUP BY bucket
    HAVING sumIf(hash, is_current) != sumIf(hash, NOT is_current)
  )
) AS changed_buckets,
-- It lets the index skip the rest of history. A local time is within a day of its UTC time.
(SELECT arrayMin(changed_buckets.1) - 2) * 86400000 AS earliest_at,
bucket IN (SELECT arrayJoin(changed_buckets)) AS is_compared,
current_rows AS (
  SELECT *, toUInt32(row_number() OVER (PARTITION BY entity, field, changed_at ORDER BY seq)) AS ordinal, true AS is_current
  FROM history
  WHERE local_at >= earliest_at AND is_compared
),

-- History omits an ignored or blocked field, which retracts nothing. Erasure can mask both values of a change.
signed_rows AS (
  SELECT entity, field, changed_at, ordinal, local_at AS signed_local_at, old_value AS signed_old, new_value AS signed_new,
    stated AS signed_stated, recorded_at AS signed_recorded_at, changed_by AS signed_changed_by, toString(category) AS signed_category,
    percent AS signed_percent, stored_entity,
    status != 'retracted' AND old_value != new_value AND field NOT IN {excluded:Array(UInt16)} AS is_signed
  FROM stored_rows
  WHERE generation != {previousGeneration:UInt64} AND is_compared
  ORDER BY entity, field, changed_at, ordinal, generation DESC, id
  LIMIT 1 BY entity, field, changed_at, ordinal
),

differences AS (
  SELECT entity, field, changed_at, ordinal, multiIf(NOT is_current, 'retracted', is_signed, 'corrected', 'new') AS status,
    -- A retraction keeps the key that was signed, so that it still applies to that row after an unmerge.
    if(is_current, entity, stored_entity) AS row_entity, if(field = 65535, 0, field) AS row_field,
    if(is_current, local_at, signed_local_at) AS row_local_at,
    if(is_current, old_value, signed_old) AS row_old, if(is_current, new_value, signed_new) AS row_new,
    if(status = 'corrected', signed_old, '') AS replaced_old, if(status = 'corrected', signed_new, '') AS replaced_new,
    if(is_current, stated, signed_stated) AS row_stated, if(is_current, recorded_at, signed_recorded_at) AS row_recorded_at,
    if(is_current, changed_by, signed_changed_by) AS row_changed_by,
    if(is_signed AND signed_category != '', signed_category, {fieldCategories:Array(String)}[field]) AS row_category,
    signed_percent
  FROM current_rows
  FULL JOIN signed_rows USING (entity, field, changed_at, ordinal)
  WHERE if(is_signed, NOT is_current OR old_value != signed_old OR new_value != signed_new, is_due)
),

-- A decision is kept while its row is unchanged.
decided_rows AS (
  SELECT *
  FROM differences
  LEFT ANY JOIN (
    SELECT entity, field, changed_at, ordinal, status, old_value AS row_old, new_value AS row_new, decision, comment, decided_by, decided_at
    FROM stored_rows
    WHERE generation = {previousGeneration:UInt64}
  ) AS previous USING (entity, field, changed_at, ordinal, status, row_old, row_new)
)

SELECT {collection:UInt32}, {reviewGeneration:UInt64}, row_number() OVER (ORDER BY row_local_at, entity, row_field, changed_at, field, ordinal), 0,
  row_entity, entity_id, row_field, row_local_at, changed_at, ordinal, status, row_old, row_new, replaced_old, replaced_new,
  row_stated, row_recorded_at, row_changed_by,
  multiIf(
    status = 'retracted', signed_percent,
    -- begin if unitFields
    (entity, changed_at, field) IN (
      SELECT entity, changed_at, amount_field FROM ({{events/unit-changes}})
      ARRAY JOIN {unitFields:Array(UInt16)} AS unit_field, {fieldsWithUnit:Array(UInt16)} AS amount_field
      WHERE field = unit_field
    ), NULL,
    -- end
    arrayMap(
      pair -> if(pair[1].1 > 0 AND (pair[2].1 != 0 OR NOT has({pairedPayFields:Array(UInt16)}, field))
        AND (pair[1].2 = pair[2].2 OR (pair[1].2 = '' OR pair[2].2 = '') AND concat(pair[1].2, pair[2].2) NOT LIKE '%/%'), round(100 * (pair[2].1 - pair[1].1) / pair[1].1, 9), NULL),
      [arrayMap(amount -> parse_quantity(amount), if(field IN {amountFields:Array(UInt16)}, [row_old, row_new], ['', '']))]
    )[1]
  ),
  row_category, decision, comment, decided_by, decided_at
FROM decided_rows
JOIN (SELECT entity AS row_entity, entity_id FROM ({{fragments/entities}})) AS ids USING row_entity
{{fragments/spill}}, join_algorithm = 'full_sorting_merge'
