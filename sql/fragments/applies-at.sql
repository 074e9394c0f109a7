-- An expression: the local time from which a change's value applies. A hire date can date a hire before the snapshot
-- that showed it, so observed opening values apply from the previous snapshot on, as they do in `assignments`.
local_at -- unless hireSnapshotTimes
if(opening AND NOT stated, least(local_at, roundDown(local_at - 1, {hireSnapshotTimes:Array(Int64)}) + 1), local_at) -- if hireSnapshotTimes
