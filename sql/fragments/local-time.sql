-- A lambda: UTC epoch milliseconds as wall-clock time in `timeZone`. Midnight UTC is a calendar date, and is unchanged.
-- It must agree with toLocalTime in lib/time.ts.
ms -> ms
  + (ms % 86400000 != 0) * 1000 * timeZoneOffset(fromUnixTimestamp64Milli(ms, {timeZone:String})) -- unless isUtc
