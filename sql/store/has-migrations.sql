-- One row: whether the migrations table exists. Checking first avoids a write, which would fail on a full
-- disk.
EXISTS TABLE migrations
