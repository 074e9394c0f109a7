-- Leaves large parts unmerged for now. The small ones of model steps still merge.
ALTER TABLE {table:Identifier} MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 1048576
