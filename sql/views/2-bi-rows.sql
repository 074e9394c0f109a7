-- One row per committed movement (field 0) or change to an unrestricted field, in any generation, including superseded rows.
CREATE OR REPLACE VIEW bi_internal_rows AS
SELECT collection, generation, commit, ifNull(voided_by, 0) AS void_since,
  collection_name, entity_id, field, field_name, field_label, changed_at AS at, seq, opening,
  old_value, new_value, stated, recorded_at AS learned_at, changed_by
FROM (
  SELECT * FROM changes
  WHERE commit = 0 OR (collection, commit) IN (SELECT collection, id FROM commits WHERE model != '')
) AS change
JOIN (
  SELECT collection, collection_name, each.1 AS field, each.2 AS field_name,
    coalesce(nullIf(each.4, ''), nullIf(each.3, ''), each.2) AS field_label
  FROM bi_internal_collections
  ARRAY JOIN arrayPushFront(fields, (0, '', '', '', '')) AS each
) AS visible USING (collection, field)
LEFT JOIN (
  SELECT collection, generation, entity, epoch, min(commit) AS voided_by
  FROM superseded
  WHERE table_name = 'changes' AND (collection, commit) IN (SELECT collection, id FROM commits WHERE model != '')
  GROUP BY collection, generation, entity, epoch
) AS void USING (collection, generation, entity, epoch)
JOIN (
  SELECT collection, entity, entity_id FROM entities WHERE (collection, commit) IN (SELECT collection, id FROM commits)
) AS known USING (collection, entity)
