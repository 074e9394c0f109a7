-- Drops a partition that cannot exist. Any DROP makes the engine delete the table's inactive parts
-- immediately, instead of at its next cleanup, which can be five minutes later.
ALTER TABLE {table:Identifier} DROP PARTITION ID {partition:String}
