-- One row per stored cell of a version in range. `arrived` is true up to the first version that lists the entity.
SELECT entity, field, at, seq, arrived, value, stated, toInt64(origin) AS origin, changed_by
FROM (
  SELECT *, countIf(presence = 1) OVER (
    PARTITION BY entity ORDER BY at, seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
  ) = 0 AS arrived
  FROM field_versions
)
ARRAY JOIN fields AS field, cells AS value
WHERE field NOT IN {excluded:Array(UInt16)} -- if excluded
