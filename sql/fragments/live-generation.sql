-- A condition: the row of a derived table was written to the live generation by one of `modelCommits`.
-- `_partition_id` reads no column, and `identity` skips an index analysis that is slower than the comparison.
_partition_id IN {partitionIds:Array(String)} AND identity(commit) IN {modelCommits:Array(UInt64)}
