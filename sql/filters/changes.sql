-- A condition on `visible_changes`: every change filter except timing.
-- Filter values are part of a URL, so they match by their first 200 characters.
local_at BETWEEN {since:Int64} AND {until:Int64}
AND NOT opening -- unless openings
AND recorded_at BETWEEN {recordedSince:Int64} AND {recordedUntil:Int64} -- if hasRecordedRange
AND recorded_at IN (SELECT toInt64(id) FROM commits WHERE collection = {collection:UInt32} AND run IN {runs:Array(UInt64)}) -- if runs
AND field IN {fields:Array(UInt16)} -- if fields
AND kind IN {kinds:Array(String)} -- if kinds
AND department IN {departments:Array(String)} -- if departments
AND location IN {locations:Array(String)} -- if locations
AND if({hasLongValues:Bool}, leftUTF8(old_value, 200), old_value) IN {oldValues:Array(String)} -- if oldValues
AND if({hasLongValues:Bool}, leftUTF8(new_value, 200), new_value) IN {newValues:Array(String)} -- if newValues
