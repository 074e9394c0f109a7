-- An expression: `value` as a number if it is one such as "99.5" or "99.50 USD", and otherwise NULL.
toFloat64OrNull(if(substring(value, -4, 1) = ' ' AND right(value, 3) BETWEEN 'AAA' AND 'ZZZ', left(value, -4), value))
