-- A lambda: text without case, accents or apostrophes. It must agree with normalizeSearchText in lib/search-text.ts.
input -> if(length(input) = lengthUTF8(input), replaceAll(lower(input), '\'', ''),
  replaceAll(replaceAll(replaceAll(replaceAll(
    translateUTF8(replaceRegexpAll(lowerUTF8(normalizeUTF8NFKD(input)), '[\\pM\\p{Cf}\'’ʼ]', ''), 'øłđðıħς', 'olddihσ'),
    'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'), 'þ', 'th'))
