-- One row per set of entities that seem to be one person, of which at least one is employed, in name order.
-- `reason` is the best evidence, and `value` the value that they share. `field` is the birth date field, or 0.
-- With `isMergeOnly`, only the id and the email are evidence, which is faster.
WITH visible_assignments AS ({{context/assignments}}),
  visible_changes AS ({{context/changes}}), -- if field
  {{quality/is-placeholder-date}} AS is_placeholder,
  people AS (
    SELECT entity, entity_id, is_employed, sort_name, hire_date, title, lowerUTF8(names[{emailField:UInt16}]) AS email,
      '' AS birth_date, -- unless field
      birth_date, -- if field
      -- `sort_name` has Müller as muller. Names only confirm other evidence, so any ue can be reduced.
      splitByRegexp('[ ,]+', replaceAll(replaceAll(replaceAll(sort_name, 'ae', 'a'), 'oe', 'o'), 'ue', 'u')) AS words, cityHash64(arraySort(words)) AS name_hash
    FROM visible_assignments
    -- begin if field
    LEFT JOIN (
      SELECT entity, argMax(new_value, change_order) AS birth_date FROM visible_changes WHERE field = {field:UInt16} GROUP BY entity
    ) AS births USING entity
    -- end
    WHERE valid_to = 8640000000000000 AND sort_name != ''
  ),
  evidence AS (
    SELECT entity, entity_id, is_employed, sort_name, rank, shared_value, name_key, cityHash64(rank, shared_value, name_key) AS hash
    FROM people
    -- begin if isMergeOnly
    ARRAY JOIN [1, 2] AS rank, [lowerUTF8(entity_id), email] AS shared_value, [sort_name, sort_name] AS name_key
    -- end
    -- begin unless isMergeOnly
    ARRAY JOIN [1, 2, 3, 4, 5] AS rank,
      [lowerUTF8(entity_id), email, email, birth_date, if(title = '', '', hire_date)] AS shared_value,
      [name_hash, name_hash, cityHash64(words[-1]), name_hash, cityHash64(name_hash, title)] AS name_key
    -- end
    WHERE shared_value != ''
  )
SELECT arrayMap(member -> member.1, members) AS entities, arrayMap(member -> member.2, members) AS ids,
  arrayMap(member -> member.3, members) AS employed,
  ['id', 'email', 'surname', 'birth', 'hire'][min(rank)] AS reason, leftUTF8(argMin(shared_value, rank), 200) AS value
FROM (
  SELECT arraySort(groupArray(100)((entity, entity_id, is_employed))) AS members, rank, shared_value, min(sort_name) AS first_name
  FROM evidence
  -- Sorting hashes finds the few repeated ones in a fraction of the memory that grouping everyone needs.
  WHERE hash IN (SELECT hash FROM evidence QUALIFY hash = lagInFrame(hash) OVER (ORDER BY hash ROWS 1 PRECEDING))
  GROUP BY rank, shared_value, name_key
  HAVING count() > 1 AND max(is_employed)
    -- Unrelated people share a placeholder.
    AND (rank = 1 OR NOT if(rank > 3, is_placeholder(shared_value),
      match(shared_value, '^([[:punct:]]+|n[/.]?a|none|null|tbd|unknown|no.?(e.?)?mail|no.?reply)(@|$)')))
)
GROUP BY members
ORDER BY min(first_name), entities
{{fragments/spill}}
