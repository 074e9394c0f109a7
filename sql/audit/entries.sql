-- One row per entry that matches the filters and precedes (at, seq), newest first.
SELECT at, seq, actor, action, target, subject, collection, entity, detail, fields
FROM audit
WHERE {{audit/filter}} AND at <= {at:Int64} AND (at, seq) < ({at:Int64}, {seq:UInt32})
ORDER BY at DESC, seq DESC
LIMIT {limit:UInt32} OFFSET {offset:UInt64}
