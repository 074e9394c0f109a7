-- One row per entity and period in which its role fields and its employment are constant, from when it joined.
-- Each row also holds the values directly before its period, so that it describes the event that starts it.
-- Queries read it through context/assignments and context/names.
CREATE TABLE IF NOT EXISTS assignments (
  collection UInt32,
  generation UInt64,
  commit UInt64,
  -- How often the entity's assignments had been rewritten in this generation. See superseded.
  epoch UInt32,
  entity UInt32,
  entity_id String,
  -- Local times, as changes.local_at. valid_to is exclusive, and 8640000000000000 in the entity's last row.
  valid_from Int64,
  valid_to Int64,
  -- The UTC time of valid_from.
  changed_at Int64,
  -- The local time at which the row's values were observed. It is later than valid_from if a hire was inferred.
  observed_at Int64,
  is_listed Bool,
  was_listed Bool,
  is_employed Bool,
  was_employed Bool,
  -- The period starts at a hire or termination date before the snapshot that showed the event.
  is_inferred Bool,
  -- The previous period is an inferred hire, which already has this row's values.
  completes_hire Bool,
  title LowCardinality(String),
  old_title LowCardinality(String),
  department LowCardinality(String),
  old_department LowCardinality(String),
  location LowCardinality(String),
  old_location LowCardinality(String),
  manager String,
  old_manager String,
  status LowCardinality(String),
  old_status LowCardinality(String),
  -- The FTE in ten-thousandths, so that sums are exact.
  fte_units Int32,
  old_fte_units Int32,
  hire_date String,
  termination_date String,
  -- While the entity is not employed, the last termination reason that it has before any rehire.
  termination_reason LowCardinality(String),
  -- The pay as a number, and its own currency or percent sign. It is NULL while the second pay applies.
  pay_amount Nullable(Float64),
  pay_symbol LowCardinality(String),
  currency LowCardinality(String),
  pay_period LowCardinality(String),
  -- Empty unless the pay or second pay that applies, or the level, changes at valid_from.
  old_pay String,
  new_pay String,
  old_level String,
  new_level String,
  -- The pay increases at valid_from, in the same currency and pay period.
  is_raise Bool,
  -- Whether the numbers in the level increase at valid_from, or one of the two levels has no number.
  level_change Enum8('none' = 0, 'higher' = 1, 'unnumbered' = 2),
  -- The values of the searched fields (name parts, other names, emails and numbers), by field id.
  names Map(UInt16, String),
  -- The entity's latest name, as it is shown and normalized. A scheduled name appears only from its own period on.
  name String,
  sort_name String,
  -- The normalized names and id. Empty unless names differs from the previous row's.
  search_text String,
  has_new_names Bool MATERIALIZED search_text != '',
  has_latest_names Bool,
  -- The is_employed of the entity's last row.
  remains_employed Bool,
  -- The movements into and out of each population at valid_from, in order, and whether there is any.
  listing_movements Array(Enum8('joined' = 1, 'returned' = 2, 'left' = 3)),
  employment_movements Array(Enum8('joined' = 1, 'returned' = 2, 'left' = 3)),
  has_movement Bool,
  -- The change that started the period. Field 0 is a change of listing.
  cause_field UInt16,
  -- Its new value, if it caused an employment movement.
  cause_value String,
  stated Bool,
  recorded_at Int64,
  -- For a departure by merge, the id of the surviving entity.
  merged_into String,
  -- If the entity was listed again at valid_from, the duration of its absence; otherwise 0.
  absence_ms Int64,
  INDEX by_start valid_from TYPE minmax GRANULARITY 1,
  INDEX by_entity entity TYPE minmax GRANULARITY 2
)
ENGINE = MergeTree
PARTITION BY (collection, generation)
ORDER BY (has_movement, has_new_names, valid_to, if(valid_to = 8640000000000000, 0, valid_from), entity)
SETTINGS index_granularity = 2048, index_granularity_bytes = 10485760,
  fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
