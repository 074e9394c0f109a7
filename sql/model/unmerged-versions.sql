-- The variant of model/merged-versions for a collection without merged fields.
SELECT * FROM stored_versions
