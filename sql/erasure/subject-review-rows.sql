-- One row per distinct decision on a review row of the listed entities.
SELECT DISTINCT field, changed_at, decision, comment, decided_by, decided_at
FROM review_rows
WHERE collection = {collection:UInt32} AND entity IN {entities:Array(UInt32)} AND decision != 'pending'
ORDER BY decided_at, changed_at, field
