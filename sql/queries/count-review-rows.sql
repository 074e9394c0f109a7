-- One row per field and decision in a review: the number of rows, and of those that match the filter.
-- The column is not named `field`, because a count reads no values that the audit log must record.
SELECT field AS fieldId, decision, count() AS rowCount, countIf({{filters/review-rows}}) AS matchCount
FROM ({{context/review-rows}})
GROUP BY field, decision
