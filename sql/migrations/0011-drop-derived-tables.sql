-- The next migrations recreate these tables with new columns and sort keys. Start-up then rebuilds their rows.
DROP TABLE IF EXISTS changes, superseded, change_counts SYNC
