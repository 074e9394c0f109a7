-- A condition: the row belongs to a commit up to `watermark`, or to one of the uncommitted writes in
-- `pending`. `identity` skips an index analysis that is slower than the comparison.
(identity(commit) IN (SELECT id FROM commits WHERE collection = {collection:UInt32} AND id <= {watermark:UInt64})
  OR identity(commit) IN {pending:Array(UInt64)} -- if pending
)
