-- A condition: `value` contains the normalized `searchText`, or its label does (`labelledValues`).
true -- unless searchText
(position(normalize_text(value), {searchText:String}) > 0 OR value IN {labelledValues:Array(String)}) -- if searchText
