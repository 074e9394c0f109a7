-- `visible_assignments`, with its `column` as `value`.
SELECT *, {column:Identifier} AS value FROM visible_assignments
