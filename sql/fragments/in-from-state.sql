-- A condition: the row of context/change-versions is in the state that an `updates` cursor starts from.
added_by <= {fromCommit:UInt64} AND epoch_key NOT IN (SELECT epoch * 4294967296 + entity FROM superseded WHERE {{fragments/live-generation}} AND table_name = 'changes' AND commit <= {fromCommit:UInt64})
  AND local_at <= {fromTime:Int64} AND field <= {fromMaxField:UInt16}
