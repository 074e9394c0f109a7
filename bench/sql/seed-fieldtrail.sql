-- Inserts entities and versions as ingestion would have stored them.
INSERT INTO entities (collection, entity_id, entity, commit)
SELECT {collection:UInt32}, toString(number + 1), number + 1, {commit:UInt64} FROM numbers({entities:UInt32});

INSERT INTO versions (collection, entity, at, seq, commit, origin, fields, cells, presence)
SELECT {collection:UInt32}, e, {start:Int64} + toInt64(v) * {stepMs:Int64}, 4294967295, {commit:UInt64}, {commit:UInt64},
  if(v = 0, arrayPushFront(arrayFilter((f, cell) -> cell != '', due, due_cells), 0), due),
  if(v = 0, arrayPushFront(arrayFilter(cell -> cell != '', due_cells), 'listed'), due_cells),
  v = 0
FROM (
  SELECT 1 + intDiv(number, {to:UInt32}) AS e, number % {to:UInt32} AS v,
    arrayFilter(f -> cityHash64(e, f) % 100 < {filledPercent:UInt8}, range(
      if(v = 0, 1, toUInt64({period:UInt32} - (v + e) % {period:UInt32})), length({names:Array(String)}) + 1, if(v = 0, 1, {period:UInt32})
    )) AS due,
    arrayMap(f -> {{bench/value}}, due) AS due_cells
  FROM numbers({entities:UInt32} * {to:UInt32})
)
SETTINGS max_block_size = 4000
