-- A condition on `visible_changes`: the change is after `opening` and up to `closing`.
-- The first observation of a value is excluded, since the earlier value is unknown. `firstObservedTimes` is by field id,
-- and empty if none is in the range.
local_at > {opening:Int64} AND local_at <= {closing:Int64}
AND (stated OR NOT opening) -- if hasStatedTimes
AND NOT opening -- unless hasStatedTimes
AND (stated OR old_value != '' OR local_at != {firstObservedTimes:Array(Int64)}[field]) -- if firstObservedTimes
