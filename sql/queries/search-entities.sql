-- One row per entity and set of names that matches all `searchWords`, the best first.
-- With LIMIT BY or a count, the engine would read and sort every match in full.
-- The rank is 0 for a whole value, 1 for the start of the name, 2 to 5 if each word starts a word of the name, of
-- a former name, of another value or of a former value, and otherwise 6.
-- `wordStarts` are the words as they appear after the separators in `search_text` are replaced by spaces.
WITH visible_names AS ({{context/names}}),
  multiSearchAllPositions(translate(search_text, '\t.@-_/', '      '), {wordStarts:Array(String)}) AS word_positions,
  multiIf(
    has_latest_names AND position(search_text, {wholeValue:String}) > 0, 0,
    has_latest_names AND startsWith(search_text, {nameStart:String}), 1,
    has(word_positions, 0), 6,
    if(arrayMax(word_positions) < position(search_text, '\t', 2), 2, 4) + NOT has_latest_names) AS rank
SELECT entity, entity_id, names, has_latest_names
FROM visible_names
WHERE {{filters/search-words}}
ORDER BY rank, NOT remains_employed, NOT has_latest_names, search_text
LIMIT {limit:UInt32}
