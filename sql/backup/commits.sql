-- One row per commit, with the model cleared so that a restore rebuilds history.
SELECT * REPLACE ('' AS model) FROM commits FINAL
SETTINGS max_threads = 1, max_block_size = 4096
