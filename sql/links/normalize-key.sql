-- A lambda: a link key, without letter case, outer spaces, and a number's leading zeros and zero fraction.
-- A placeholder is no key, or it would match unrelated records. The cheap tests spare most keys the pattern.
(text -> multiIf(
  lower(text) IN ('-', '--', '---', '–', '—', '?', '.', 'n/a', '#n/a', 'n.a.', 'none', '(none)', 'null', 'tbd', 'unknown', '(erased)'), '',
  startsWith(trimBoth(text), '0') OR endsWith(text, '.0') OR endsWith(text, '.00'),
  replaceRegexpOne(lowerUTF8(trimBoth(text)), '^0*([0-9]+)(\\.00?)?$', '\\1'),
  lowerUTF8(trimBoth(text))
))
