-- Removes the cells of the listed fields from every version. Both assignments read the original row.
ALTER TABLE versions
UPDATE
  cells = arrayFilter((cell, field) -> field NOT IN {fields:Array(UInt16)}, cells, fields),
  fields = arrayFilter(field -> field NOT IN {fields:Array(UInt16)}, fields)
IN PARTITION tuple({collection:UInt32})
WHERE hasAny(fields, {fields:Array(UInt16)})
SETTINGS mutations_sync = 2
