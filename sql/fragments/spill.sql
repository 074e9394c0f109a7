-- Settings for a statement that can read all of history: sorting and grouping spill to disk to bound memory.
SETTINGS max_bytes_before_external_sort = 67108864, max_bytes_ratio_before_external_sort = 0,
  max_bytes_before_external_group_by = 134217728, max_bytes_ratio_before_external_group_by = 0, max_block_size = 16384
