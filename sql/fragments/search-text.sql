-- An expression over `name`, `entity_id` and `names`: the name, the id and the other values, each between tabs.
-- It recomputes `assignments.search_text` for a viewer who may not read every searched field.
concat('\t', name, '\t', entity_id, '\t',
  arrayStringConcat(mapValues(mapFilter((field, value) -> field NOT IN {nameFields:Array(UInt16)}, names)), '\t'), '\t',
  if(expand_umlauts(name) = name, '', concat(expand_umlauts(name), '\t')))
