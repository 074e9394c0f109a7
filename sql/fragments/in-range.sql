-- A condition: the entity is between `first` and `last`, and in `entities` unless that is empty.
entity BETWEEN {first:UInt32} AND {last:UInt32}
AND entity IN {entities:Array(UInt32)} -- if entities
