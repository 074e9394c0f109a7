-- One row per current department: its headcount. The limit bounds the comparison of all pairs.
WITH visible_assignments AS ({{context/assignments}})
SELECT department AS value, count() AS count
FROM visible_assignments
WHERE valid_from <= {now:Int64} AND valid_to > {now:Int64} AND is_employed AND lengthUTF8(department) BETWEEN 1 AND 200
GROUP BY department
ORDER BY count DESC, min(valid_from), value
LIMIT 3000
