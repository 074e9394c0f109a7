-- A condition on `visible_names`: the row contains each of `searchWords`, or each of `expandedWords`.
NOT has(multiSearchAllPositions(search_text, {searchWords:Array(String)}), 0)
OR NOT has(multiSearchAllPositions(search_text, {expandedWords:Array(String)}), 0) -- if expandedWords
