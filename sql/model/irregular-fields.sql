-- One row per field with a value, stored after the commit `modelled`, that lib/catalog/equivalence.ts may find equal to
-- another string. Different integers, ISO dates and normalized texts are never equal.
-- A date that is not in the calendar is irregular too, so data quality looks for one only in these fields.
WITH {{fragments/is-date}} AS is_date
SELECT DISTINCT field
FROM (
  SELECT transform(stored_field, arrayPushBack({mergeFrom:Array(UInt16)}, 0), arrayPushBack({mergeInto:Array(UInt16)}, 0), stored_field) AS field, value
  FROM (
    SELECT stored_field, value
    FROM versions
    ARRAY JOIN fields AS stored_field, cells AS value
    WHERE collection = {collection:UInt32} AND commit > {modelled:UInt64}
    -- begin unless hasOnlyVersions
    UNION ALL
    SELECT field, value FROM statements WHERE collection = {collection:UInt32} AND commit > {modelled:UInt64}
    -- end
  )
)
WHERE multiIf(
  ({{fragments/type-code}} AS field_type) > 0,
    value != '' AND NOT (field_type = 1 AND toString(toInt64OrZero(value)) = value OR field_type = 2 AND length(value) = 10 AND is_date(value)),
  length(value) = lengthUTF8(value), multiSearchAny(value, ['  ', '\t', '\n', '\v', '\f', '\r']),
  match(value, '  |[\\t-\\r\\p{Cf}]|[^\\PZ ]') OR normalizeUTF8NFC(value) != value)
