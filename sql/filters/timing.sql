-- A condition: the change has the requested timing.
local_at <= {inEffectUntil:Int64} -- unless isScheduled
local_at > {now:Int64} -- if isScheduled
AND {{filters/backdated}} -- if isBackdated
