-- One row per entity and period [valid_from, valid_to), including scheduled periods. A role column is empty if the
-- viewer may not read its field. If employment depends on such a field, every listed entity counts as employed.
SELECT * EXCEPT (collection, generation, commit, epoch, search_text, has_latest_names, remains_employed, absence_ms) REPLACE (
  is_listed AS is_employed, was_listed AS was_employed, listing_movements AS employment_movements, '' AS cause_value, -- unless canReadEmployment
  valid_from AS observed_at, false AS is_inferred, false AS completes_hire, -- unless canReadEmployment
  '' AS title, '' AS old_title, -- unless canReadTitle
  '' AS department, '' AS old_department, -- unless canReadDepartment
  '' AS location, '' AS old_location, -- unless canReadLocation
  '' AS manager, '' AS old_manager, -- unless canReadManager
  '' AS status, '' AS old_status, -- unless canReadStatus
  '' AS hire_date, -- unless canReadHireDate
  '' AS termination_date, -- unless canReadTerminationDate
  '' AS termination_reason, -- unless canReadTerminationReason
  10000 AS fte_units, 10000 AS old_fte_units, -- unless canReadFte
  -- A raise of the second pay shows that the pay is empty or 0, so it is hidden with the pay.
  nullIf(0., 0.) AS pay_amount, '' AS pay_symbol, '' AS old_pay, '' AS new_pay, false AS is_raise, -- unless canReadPay
  -- begin if canReadPay
  -- A pay of 0 is hidden too, because it is stored only if the second pay is not positive.
  if(pay_amount > 0, old_pay, '') AS old_pay, if(pay_amount > 0, new_pay, '') AS new_pay, -- unless canReadSecondPay
  toBool(is_raise AND pay_amount IS NOT NULL) AS is_raise, -- unless canReadSecondPay
  -- end
  '' AS currency, -- unless canReadCurrency
  '' AS pay_period, -- unless canReadPayPeriod
  '' AS old_level, '' AS new_level, 'none' AS level_change, -- unless canReadLevel
  {{fragments/entity-name}} AS name, '' AS sort_name, -- unless canReadName
  mapFilter((field, value) -> field IN {searchedFields:Array(UInt16)}, names) AS names, -- unless canReadSearchFields
  entity AS entity
)
FROM assignments
WHERE {{fragments/live-assignments}}
  AND {{fragments/in-scope}}
