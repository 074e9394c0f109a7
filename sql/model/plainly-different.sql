-- A condition: the different strings `old_value` and `new_value` are certainly not equivalent. It decides the common
-- cases (ASCII text, plain numbers, ISO dates), so that lib/catalog/equivalence.ts compares only the rest.
-- Parsing a Float64 can be off in its last digits.
multiIf(
  ({{fragments/type-code}} AS field_type) = 0,
    length(concat(old_value, '.', new_value) AS both_values) = lengthUTF8(both_values)
      AND NOT multiSearchAny(both_values, ['  ', '\t', '\n', '\v', '\f', '\r']),
  field_type = 1, ifNull(abs(toFloat64OrNull(old_value) / toFloat64OrNull(new_value) - 1) > 1e-9, false),
  field_type = 2 AND old_value LIKE '____-__-__' AND new_value LIKE '____-__-__')
