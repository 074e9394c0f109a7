-- One row per distinct comment in a collection's reviews. `position` identifies it, as in erasure/references.
SELECT DISTINCT comment, toString(sipHash64(comment)) AS position
FROM review_rows
WHERE collection = {collection:UInt32} AND comment != ''
