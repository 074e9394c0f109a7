-- A condition: the row of `assignments` is in the live generation, committed, and not superseded.
_partition_id IN {partitionIds:Array(String)} AND identity(commit) IN {modelCommits:Array(UInt64)}
-- begin if hasSupersededAssignments
-- With an IN subquery, the engine would read every selected column before it sorts and applies a limit.
AND NOT bitmapContains((
  SELECT groupBitmapState(epoch * 4294967296 + entity)
  FROM superseded
  WHERE _partition_id IN {partitionIds:Array(String)} AND identity(commit) IN {modelCommits:Array(UInt64)}
    AND table_name = 'assignments'
), epoch * 4294967296 + entity)
-- end
