-- Deletes a collection's detached parts, which mutations do not reach.
ALTER TABLE {table:Identifier} DROP DETACHED PARTITION tuple({collection:UInt32})
SETTINGS allow_drop_detached = 1
