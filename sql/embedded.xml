<!-- The embedded engine's settings. -->
<clickhouse>
  <!-- With the default of four slots, a mutation can be delayed for seconds, or indefinitely. -->
  <background_merges_mutations_concurrency_ratio>16</background_merges_mutations_concurrency_ratio>
  <!-- By default, the merges in all those slots take turns, so that each holds its buffers at the same time. -->
  <background_merges_mutations_scheduling_policy>shortest_task_first</background_merges_mutations_scheduling_policy>
  <merge_tree>
    <!-- Column statistics slow down every insert and merge, and improve none of the statements. -->
    <auto_statistics_types></auto_statistics_types>
    <!-- Otherwise a process that lives for a second never deletes the parts that merges replaced. -->
    <merge_tree_clear_old_parts_interval_seconds>0</merge_tree_clear_old_parts_interval_seconds>
    <!-- An entity's first version holds every field, so 128 of them are too many to read for one. Tables of derived
      rows set the usual 10 MiB themselves. A table's own value cannot be changed after its creation. -->
    <index_granularity_bytes>32768</index_granularity_bytes>
    <!-- By default, a merge allocates two blocks of 1 MiB for each stream that it writes: 250 MiB for `assignments`. -->
    <min_columns_to_activate_adaptive_write_buffer>1</min_columns_to_activate_adaptive_write_buffer>
    <max_compress_block_size>131072</max_compress_block_size>
  </merge_tree>
</clickhouse>
