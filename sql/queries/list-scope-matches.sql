-- One row: the entities that have one of the listed values in every listed field, now or when they left.
-- `succeededFields` has, for each role column, its field if its column was renamed, and otherwise -1.
SELECT groupArray(entity) AS entities
FROM (
  SELECT entity
  FROM (
    SELECT entity, field, argMax(new_value, change_order) AS value
    FROM (SELECT * FROM ({{context/changes}}) WHERE field IN {scopeFields:Array(UInt16)} AND local_at <= {now:Int64}) AS scope_changes
    JOIN (
      SELECT entity, if(countIf(is_employed) > 0, maxIf(valid_to, is_employed) - 1, {now:Int64}) AS employed_until
      FROM ({{context/assignments}})
      WHERE valid_from <= {now:Int64}
      GROUP BY entity
    ) AS employment USING entity
    -- Someone who had already left when first listed has only opening values.
    WHERE (local_at <= employed_until OR opening)
    -- begin if succeededFields
      AND NOT has({succeededFields:Array(Int32)}, field)
    -- end
    GROUP BY entity, field
    -- begin if succeededFields
    UNION ALL
    SELECT entity, toUInt16(role_field), argMax(role_value, (is_employed, valid_from, changed_at))
    FROM ({{context/assignments}})
    ARRAY JOIN {succeededFields:Array(Int32)} AS role_field, [title, department, location, manager, status] AS role_value
    WHERE valid_from <= {now:Int64} AND role_field > 0
    GROUP BY entity, role_field
    -- end
  )
  WHERE (field, value) IN arrayZip({scopeFields:Array(UInt16)}, {scopeValues:Array(String)})
  GROUP BY entity
  HAVING count() = length(arrayDistinct({scopeFields:Array(UInt16)}))
)
