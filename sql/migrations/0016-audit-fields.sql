-- The names of the restricted fields that a read returned or filtered on.
ALTER TABLE audit ADD COLUMN IF NOT EXISTS fields Array(LowCardinality(String))
