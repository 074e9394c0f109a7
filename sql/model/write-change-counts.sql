-- Counts the changes that `step` wrote and, negatively, those that it superseded. Step 0 counts all live changes.
INSERT INTO change_counts
WITH signed_changes AS (
  SELECT *, if({step:UInt64} IN (0, commit), 1, -1) AS sign
  FROM changes
  WHERE {{fragments/live-changes}} -- unless step
  -- begin if step
  WHERE _partition_id IN {partitionIds:Array(String)} AND (commit = {step:UInt64}
    OR commit IN {modelCommits:Array(UInt64)} AND (entity, epoch) IN ({{model/superseded-in-step}}) -- if supersedesChanges
  )
  -- end
)
SELECT {collection:UInt32}, {generation:UInt64}, {step:UInt64}, * FROM ({{model/change-counts}})
-- Each thread would hold all groups, which adds 120 MiB at 20 million changes.
{{fragments/spill}}, max_threads = 1
