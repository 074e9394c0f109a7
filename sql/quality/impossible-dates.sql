-- One row per listed entity and rule that its current dates break, in name order. `evidence` has (field, value) pairs.
-- ISO dates are compared as text, because a mistyped year can be outside the range of the date types.
WITH visible_assignments AS ({{context/assignments}}), visible_changes AS ({{context/changes}}),
  {{fragments/is-date}} AS is_date,
  {{quality/is-placeholder-date}} AS is_placeholder,
  ((text, years) -> concat(leftPad(toString(toInt32OrZero(left(text, 4)) + years), 4, '0'), substring(text, 5))) AS add_years,
  -- In a field with another date format, only a value in the ISO format can be judged.
  ((text, is_iso) -> NOT is_date(text) AND NOT is_placeholder(text) AND if(is_iso, match(text, '^\\d+[-/.]\\d+[-/.]\\d+'), match(text, '^\\d{4}-\\d\\d-\\d\\d'))) AS is_invalid,
  -- One scan of `irregularDateFields` finds who ever had an invalid value.
  (SELECT (groupArrayIf(field, is_iso), groupArrayIf(field, notEmpty(entities)), groupUniqArrayArray(entities)) FROM (
    SELECT field, avg(is_date(new_value)) >= 0.5 AS is_iso,
      if(is_iso, groupArrayIf(entity, is_invalid(new_value, true)), groupArrayIf(entity, is_invalid(new_value, false))) AS entities
    FROM visible_changes
    WHERE field IN {irregularDateFields:Array(UInt16)} AND new_value != ''
    GROUP BY field
  )) AS scan,
  scan.1 AS iso_fields, scan.2 AS suspect_fields, scan.3 AS suspect_entities,
  -- Current values are computed only for them, and for those whose years allow one of the rules below to be broken.
  candidates AS (
    WITH toInt16OrNull(left(new_value, 4)) AS year, toInt16(left({today:String}, 4)) AS this_year,
      minIf(year, field = {hireField:UInt16}) AS min_hire, maxIf(year, field = {hireField:UInt16}) AS max_hire,
      minIf(year, field = {birthField:UInt16}) AS min_birth, maxIf(year, field = {birthField:UInt16}) AS max_birth
    SELECT entity
    FROM visible_changes
    WHERE field IN ({hireField:UInt16}, {terminationField:UInt16}, {birthField:UInt16})
    GROUP BY entity
    HAVING minIf(year, field = {terminationField:UInt16}) <= max_hire OR min_hire < 1930 OR max_hire >= this_year + 2
      OR max_birth >= this_year OR min_birth + 110 <= this_year OR min_hire <= max_birth + 14
    UNION ALL
    SELECT arrayJoin(suspect_entities)
  ),
  dates AS (
    SELECT entity, field, leftUTF8(argMax(new_value, change_order), 40) AS value, if(is_date(value) AND NOT is_placeholder(value), left(value, 10), '') AS day,
      -- A rehire has had an earlier hire date.
      minIf(new_value, new_value != '') AS earliest_value
    FROM visible_changes
    WHERE local_at <= {now:Int64} AND identity(entity) IN candidates AND (
      field IN ({hireField:UInt16}, {firstHireField:UInt16}, {terminationField:UInt16}, {birthField:UInt16}) AND field IN {fields:Array(UInt16)}
      OR has(suspect_fields, field)
    )
    GROUP BY entity, field
    HAVING value != ''
  ),
  people AS (
    SELECT entity,
      maxIf(day, field = {hireField:UInt16}) AS hired, maxIf(day, field = {terminationField:UInt16}) AS terminated,
      maxIf(day, field = {birthField:UInt16}) AS born,
      minIf(earliest_value, field IN ({hireField:UInt16}, {firstHireField:UInt16})) AS first_hired,
      groupArrayIf((field, value), is_invalid(value, has(iso_fields, field))) AS invalid_values
    FROM dates
    GROUP BY entity
  )
SELECT entity, broken.1 AS rule, broken.2 AS evidence
FROM (
  SELECT entity, sort_name, invalid_values, hired, terminated, born, first_hired, is_employed,
    ({hireField:UInt16}, hired) AS hire, ({terminationField:UInt16}, terminated) AS termination, ({birthField:UInt16}, born) AS birth
  FROM (
    SELECT entity, sort_name, is_employed FROM visible_assignments WHERE valid_from <= {now:Int64} AND valid_to > {now:Int64} AND is_listed
  ) AS listed
  JOIN people USING entity
)
ARRAY JOIN arrayFilter(candidate -> candidate.3, arrayConcat(
  arrayMap(invalid -> ('invalid', [invalid], true), invalid_values),
  [
    ('termination', [hire, termination], toBool(terminated != '' AND terminated < hired AND NOT (is_employed AND first_hired <= terminated))),
    ('hire', [hire], toBool(hired != '' AND (hired < '1930' OR hired > add_years({today:String}, 2)))),
    ('birth', [birth], toBool(born != '' AND (born > {today:String} OR add_years(born, 110) < {today:String}))),
    ('age', [birth, hire], toBool(born != '' AND born <= {today:String} AND hired >= '1930' AND hired < add_years(born, 14)))
  ]
)) AS broken
ORDER BY sort_name, entity, rule, evidence
