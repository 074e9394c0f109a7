-- A lambda: `value` as a tuple of its amount (Nullable Decimal) and its unit (a currency, '%' or '').
-- The amount is NULL if `value` is not a quantity. `parseQuantity` in lib/catalog/equivalence.ts has the same rules.
(value -> arrayMap(parts -> (
  toDecimal128OrNull(concat(if(match(concat(parts[1], parts[3], parts[6]), '[-−(]'), '-', ''),
    multiIf(match(value, '^-?\\d+(\\.\\d+)?[eE][+-]?\\d\\d?$'), value,
      match(value, ',(\\d\\d?|\\d{4,})([^\\d,]|$)|\\d\\.\\d{3},|(^|\\D)0,\\d+[^.,\\d]*$|,\\d+ ?%|\\.\\d{3}\\.\\d{3}|(€|R\\$) ?[1-9]\\d{0,2}\\.\\d{3}( ?/| per|$)|^-?[1-9]\\d{0,2}\\.\\d{3} ?(€|kr|zł|Kč|Ft)'),
      replaceAll(replaceRegexpAll(parts[4], '[^\\d,]', ''), ',', '.'), replaceRegexpAll(parts[4], '[^\\d.]', ''))), 18),
  concat(parts[2], parts[5], transform(lower(left(parts[7], 1)), ['h', 'd', 'w', 'm', 'y', 'a'], ['/hr', '/day', '/wk', '/mo', '/yr', '/yr'], ''))),
  [extractGroups(value, '^([-+−(]?) ?([A-Z]{3}|[A-Z]{0,2}\\p{Sc}|kr\\.?|zł|Kč|Ft|Fr\\.|Euro|R[sp]\\.?|RM|TL|S/|lei|руб\\.?|грн|円|元|원|%)? ?([-(]?)(\\d[\\d.,\'’ ]*?|[.,]\\d+)(?:[.,][-–—]{1,2})? ?([A-Z]{3}|[A-Z]{0,2}\\p{Sc}|kr\\.?|zł|Kč|Ft|Fr\\.|Euro|R[sp]\\.?|RM|TL|S/|lei|руб\\.?|грн|円|元|원|%)? ?([-)]?)(?:(?: ?/ ?| per )((?i:h|hr|hour|day|wk|week|mo|month|yr|year|annum)))?$')])[1])
