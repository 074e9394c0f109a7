-- One row: the last commit of the first day on which data was stored.
WITH toDate(fromUnixTimestamp64Milli(toInt64(id), {timeZone:String})) AS day
SELECT argMax(id, (-toInt32(day), id)) AS commit
FROM commits
WHERE collection = {collection:UInt32} AND captures
