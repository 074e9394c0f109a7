-- One row per cell of a collection that has stated values: each statement that is not retracted (`stands`), and each
-- observation that no statement overrides. A statement or its retraction overrides the observations made between
-- its effective time and the time it was recorded. The earliest statement also lists the entity.
SELECT entity, field, at, seq, arrived, value, stated, origin, if(field = 0 AND stands, '', changed_by) AS changed_by
FROM (
  SELECT entity, field, at, seq, arrived, value, stated, toInt64(origin) AS origin, changed_by, observed, stands,
    max(if(observed, 0, origin)) OVER so_far AS learned_until, max(stands) OVER so_far AS contested
  FROM (
    -- `arrived` marks opening values: those stated for the instant at which the entity joined, those of its first
    -- observation, and those that the sync which listed a future hire stated for their first day.
    SELECT *, max(presence = 1) OVER earlier = 0 AS unlisted, unlisted AND stands AND max(stands) OVER earlier = 0 AS joins,
      minIf(at, presence = 1) OVER earlier AS listed_at, argMinIf(origin, at, presence = 1) OVER earlier AS listed_by,
      ifNull(minIfOrNull(at, stands) OVER earlier, at) = at AS is_first_stated_time,
      if(observed, unlisted OR (NOT stated AND origin = listed_by),
        if(unlisted, is_first_stated_time, at = listed_at OR (origin = listed_by AND at > origin AND is_first_stated_time))) AS arrived
    FROM (
      SELECT entity, at, seq, origin, stated, changed_by, fields, cells, presence, 1 AS observed, 0 AS stands
      FROM field_versions
      UNION ALL
      -- A statement comes after the dated rows of its time, and before a snapshot.
      SELECT entity,
        effective_at, -- if isUtc
        -- begin unless isUtc
        -- A date becomes the start of its local day if a snapshot's version would sort on the wrong side of it.
        if((entity, effective_at) IN (
          WITH {{fragments/local-time}} AS to_local_time, to_local_time(at) AS wall_time,
            at - positiveModulo(at, 86400000) AS utc_date, wall_time - positiveModulo(wall_time, 86400000) AS local_date
          SELECT entity, toInt64(greatest(utc_date, local_date)) FROM stored_versions WHERE seq = 4294967295 AND utc_date != local_date
        ), {{ingest/effective-instant}}, effective_at),
        -- end
        4294967294, learned_at, true, changed_by,
        [toUInt16(transform(field, arrayPushBack({mergeFrom:Array(UInt16)}, 0), arrayPushBack({mergeInto:Array(UInt16)}, 0), field))],
        [value], 0, 0, NOT retracted
      FROM stated_values
      WHERE field NOT IN {excluded:Array(UInt16)}
    )
    WINDOW earlier AS (PARTITION BY entity ORDER BY at, seq, origin ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
  )
  ARRAY JOIN arrayResize(fields, length(fields) + joins, 0) AS field, arrayResize(cells, length(cells) + joins, 'listed') AS value
  WHERE field NOT IN {excluded:Array(UInt16)}
  WINDOW so_far AS (PARTITION BY entity, field ORDER BY at, seq ROWS UNBOUNDED PRECEDING)
)
WHERE stands OR (observed AND (field = 0 OR NOT contested OR at >= learned_until))
