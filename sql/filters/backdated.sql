-- A condition: a sync on a later day than the change's did not include it yet. `syncDays` holds the local day of
-- each of `syncTimes`. So neither the first load nor the wait for the next sync makes a change back-dated.
false -- unless syncTimes
-- begin if syncTimes
(stated AND local_at < transform(roundDown(recorded_at - 1, {syncTimes:Array(Int64)}), {syncTimes:Array(Int64)}, {syncDays:Array(Int64)}, toInt64(0)))
-- end
