-- One row per entity that was employed at any of `times`. Bit i of `mask` is set if it was employed at time i.
SELECT entity, toUInt8(groupBitOr(arraySum((time, bit) -> bitShiftLeft(toUInt64(valid_from <= time AND valid_to > time), bit), times, bits))) AS mask
FROM visible_assignments
WHERE is_employed AND valid_to > arrayMin(times)
GROUP BY entity
