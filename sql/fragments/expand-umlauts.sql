-- A lambda that must agree with expandUmlauts in lib/search-text.ts, after normalization.
spelling -> if(length(spelling) = lengthUTF8(spelling), spelling, replaceRegexpAll(normalizeUTF8NFD(spelling), '([aouAOU])\\x{308}', '\\1e'))
