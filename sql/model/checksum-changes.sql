-- One row: the number of `{{rows}}`, and the sum of their hashes modulo 2^64.
WITH derived_changes AS ({{model/changes}})
SELECT count() AS row_count, toString(sum(cityHash64(*))) AS hash_sum FROM ({{rows}})
