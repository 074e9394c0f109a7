-- One row per change of an entity's currency or pay period. The amounts before and after it cannot be compared.
SELECT entity, field, local_at, changed_at FROM visible_changes WHERE field IN {unitFields:Array(UInt16)} AND old_value != ''
