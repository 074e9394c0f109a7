-- One row per matching row of a review, in order.
WITH {{fragments/truncate-value}} AS truncate_value
SELECT id, entity, entity_id, field, local_at, changed_at, status, truncate_value(old_value) AS old, truncate_value(new_value) AS new,
  truncate_value(signed_old_value) AS signed_old, truncate_value(signed_new_value) AS signed_new,
  stated, recorded_at, changed_by, percent, decision, comment, decided_by, decided_at
FROM ({{context/review-rows}}) AS visible_rows
-- begin if sortsByName
LEFT ANY JOIN (SELECT entity, sort_name FROM ({{context/assignments}}) WHERE valid_to = 8640000000000000) AS names USING entity
-- end
WHERE {{filters/review-rows}}
  AND decision = {decision:String} -- if decision
ORDER BY
  -- begin unless isDescending
  sort_name, entity, -- if sortsByName
  percent NULLS LAST, -- if sortsBySize
  id
  -- end
  -- begin if isDescending
  sort_name DESC, entity DESC, -- if sortsByName
  percent DESC NULLS LAST, -- if sortsBySize
  id DESC
  -- end
LIMIT {limit:UInt64} OFFSET {offset:UInt64}
