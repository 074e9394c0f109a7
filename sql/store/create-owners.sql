-- One row per renewal of a process's writer lease. The table exists only on a server.
CREATE TABLE IF NOT EXISTS owners (
  process String,
  revision UInt64,
  folder String,
  host String,
  -- 0 after the claim is withdrawn.
  term UInt64,
  expires_at DateTime64(3)
)
ENGINE = ReplacingMergeTree(revision)
ORDER BY process
TTL toDateTime(expires_at) + INTERVAL 90 DAY
