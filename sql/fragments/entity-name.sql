-- An expression over `names` and `entity_id`: the up to three name parts, or else the email, or else the id.
multiIf(
  (arrayStringConcat(arrayFilter(part -> part != '',
    [names[{nameFields:Array(UInt16)}[1]], names[{nameFields:Array(UInt16)}[2]], names[{nameFields:Array(UInt16)}[3]]]
  ), ' ') AS joined_name) != '', joined_name,
  names[{emailField:UInt16}] != '', names[{emailField:UInt16}],
  entity_id
)
