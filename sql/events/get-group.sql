-- A lambda that calls `map_value`: the group in which a value counts.
reported -> map_value(reported) -- unless managerSuffix
reported -> map_value(replaceRegexpOne(reported, {managerSuffix:String}, '')) -- if managerSuffix
