-- One row: the number of entries that match the filters.
SELECT count() AS total FROM audit WHERE {{audit/filter}}
