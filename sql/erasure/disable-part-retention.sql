-- A server keeps replaced parts for eight minutes in case their successors are not yet durable. These tables
-- use fsync, so the delay is not needed.
ALTER TABLE {table:Identifier} MODIFY SETTING old_parts_lifetime = 0
