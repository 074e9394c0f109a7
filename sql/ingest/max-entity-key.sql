-- One row: the highest allocated entity key, including held and uncommitted writes.
SELECT max(entity) AS last FROM entities WHERE collection = {collection:UInt32}
