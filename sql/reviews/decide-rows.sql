-- Inserts the next revision of the rows with `ids`, or without `ids` of every pending row that matches the filter.
INSERT INTO review_rows
WITH decided_rows AS (
  SELECT * FROM ({{context/review-rows}})
  WHERE id IN {ids:Array(UInt32)} -- if ids
  WHERE decision = 'pending' AND {{filters/review-rows}} -- unless ids
)
SELECT * REPLACE (
  revision + 1 AS revision, {newDecision:String} AS decision, {newComment:String} AS comment,
  {decidedBy:String} AS decided_by, {decidedAt:Int64} AS decided_at
)
FROM decided_rows
