-- One row per element of `managerValues` that identifies someone: the entities that match it best, and the id and
-- name of one of them.
-- A lower rank is a better match: the id, then a name, email or number. With `holdsNumbers`, an employee number
-- outranks an id. A match that needs `ue` for `ü`, on either side, is slightly worse than one that does not.
-- `isApproximate` adds keys that are worse than all of those: a preferred name with the last name, and then a match
-- that ignores an initial or leading zeros.
WITH visible_names AS ({{context/names}}), {{fragments/normalize-text}} AS normalize_text,
  {{fragments/expand-umlauts}} AS expand_umlauts,
  -- begin if isApproximate
  (text -> if(match(text, '^0+\\d+$|^\\d+\\.0$'), replaceRegexpOne(text, '^0*(\\d+)(\\.0)?$', '\\1'), '')) AS strip_zeros,
  (text -> if(match(text, ' \\pL\\.?( |$)'), replaceRegexpOne(text, ' \\pL\\.?( |$)', '\\1'), '')) AS strip_initial,
  -- end

-- A value can also be "Last, First", "Name (id)", "Name <email>" or "id - Name".
manager_keys AS (
  SELECT manager, key, penalty, spelling != manager AS is_expanded_value
  FROM (
    SELECT manager, arrayJoin(arrayDistinct([manager, expand_umlauts(manager)])) AS spelling,
      -- begin if isApproximate
      -- A name can have a title such as "Dr.", and a note such as "(On Leave)". Each rotation of its words, with and
      -- without a comma, matches a name whose last name is on the other side.
      splitByChar(' ', replaceRegexpAll(replaceRegexpAll(text, '^((dr|prof|mrs?|ms)\\.? )+| *\\([^()\\d@]+\\)$', ''), ', *', ' ')) AS words,
      arrayFlatten(arrayMap(index -> arrayMap(
        separator -> concat(arrayStringConcat(arraySlice(words, index + 1), ' '), if(index = 0, '', separator), arrayStringConcat(arraySlice(words, 1, index), ' ')),
        [' ', ', ']), range(least(length(words), 6)))) AS rotations,
      [strip_zeros(text), arrayStringConcat(arrayReverse(splitByRegexp(', *', strip_initial(text))), ' ')] AS shortened_keys,
      -- end
      normalize_text(spelling) AS text,
      [text, arrayStringConcat(arrayReverse(splitByRegexp(', *', text)), ' '),
        extract(text, '[(<[]([^()<>[\\]]+)[)>\\]]$'), extract(text, '^(\\S*\\d\\S*) - ')] AS exact_keys
    -- Without this subquery, the engine evaluates the expressions above for every value while it plans.
    FROM (SELECT arrayJoin({managerValues:Array(String)}) AS manager)
  )
  ARRAY JOIN exact_keys AS key, [0, 0, 0, 0] AS penalty -- unless isApproximate
  -- begin if isApproximate
  ARRAY JOIN arrayConcat(exact_keys, shortened_keys, rotations) AS key,
    arrayConcat([0, 0, 0, 0, 10, 5], arrayMap(rotation -> 3, rotations)) AS penalty
  -- end
  WHERE key != ''
    AND penalty NOT IN (3, 5) -- unless allowsVariants
),

entity_keys AS (
  SELECT entity, entity_id, name, terms[2] AS name_key, key, rank
  FROM (
    SELECT entity, entity_id, name, splitByChar('\t', search_text) AS terms, arraySlice(terms, 4, -1) AS aliases,
      -- begin if isApproximate
      arrayMap(alias -> concat(alias, ' ', splitByChar(' ', terms[2])[-1]), arrayFilter(alias -> alias NOT LIKE '%@%', aliases)) AS informal_names,
      -- end
      arrayConcat([terms[3], terms[2]], aliases) AS exact_keys,
      arrayConcat([if({holdsNumbers:Bool}, 3, 1), 2], arrayMap(alias -> 2, aliases)) AS exact_ranks
    FROM visible_names
  )
  ARRAY JOIN exact_keys AS key, exact_ranks AS rank -- unless isApproximate
  -- begin if isApproximate
  ARRAY JOIN arrayConcat(exact_keys, [strip_zeros(terms[3]), strip_initial(terms[2])], informal_names) AS key,
    arrayConcat(exact_ranks, [10, 7], arrayMap(alias -> 4, informal_names)) AS rank
  -- end
  WHERE rank != 7 -- unless allowsVariants
)

SELECT manager, arraySort(arrayDistinct(arrayFilter((entity, score) -> score = arrayMin(scores), entities, scores))) AS candidates,
  best_id AS id, best_name AS name
FROM (
  WITH key != name_key AND replaceAll(key, 'e', '') = replaceAll(name_key, 'e', '') AS is_expanded_name,
    rank + penalty + (is_expanded_value OR is_expanded_name) / 2 AS match_score
  SELECT manager, groupArray(entity) AS entities, groupArray(match_score) AS scores,
    argMin(entity_id, match_score) AS best_id, argMin(name, match_score) AS best_name
  FROM entity_keys
  JOIN manager_keys USING key
  -- Two different initials are two people.
  WHERE (rank, penalty) != (7, 5) -- if isApproximate
  GROUP BY manager
)
