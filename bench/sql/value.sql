-- An expression: the value of field f of entity e at version v. It changes once in `period` versions, and
-- becomes empty one time in 25. Depending on the field, values are categories, dates, amounts or
-- incompressible text. Field 11 is the id of a manager.
multiIf(
  cityHash64(e, f) % 100 >= {filledPercent:UInt8}
    OR ((cityHash64(e, f, intDiv(v + (f + e) % {period:UInt32}, {period:UInt32})) AS h) % 25 = 0 AND f > 8), '',
  f <= 2, concat(char(65 + h % 26), ['ar', 'el', 'in', 'os', 'ur', 'ém'][1 + intDiv(h, 26) % 6], ['a', 'sen', 'ton', 'ski', 'ez', 'io', 'ley'][1 + intDiv(h, 156) % 7], char(97 + intDiv(h, 1092) % 26)),
  f = 7, if(h % 10 = 0, 'Terminated', 'Full-Time'),
  f = 8, if(h % 50 = 0, 'Inactive', 'Active'),
  f = 11, if(e = 1, '', toString(1 + intDiv(e - 2, 8 + h % 3))),
  f <= 6 OR f % 4 = 0, concat('Option ', toString(h % 23)),
  f % 4 = 1, toString(toDate(14000 + h % 6000)),
  f % 4 = 2, toString(h % 199999),
  lower(hex(h))
)
