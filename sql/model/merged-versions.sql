-- One row per version in range, with each merged field's cell moved to its merge target. A renamed JSON key
-- empties the old field and fills the new one in the same version; only the non-empty cell is kept.
SELECT entity, at, seq, origin, stated, changed_by, presence,
  arrayFilter((timeline, keep) -> keep, timelines, kept) AS fields, arrayFilter((cell, keep) -> keep, stored_cells, kept) AS cells
FROM (
  SELECT entity, at, seq, origin, stated, changed_by, presence, cells AS stored_cells,
    arrayMap(field -> toUInt16(transform(field, {mergeFrom:Array(UInt16)}, {mergeInto:Array(UInt16)}, field)), fields) AS timelines,
    arrayFilter((timeline, cell) -> cell != '' AND timeline IN {mergeInto:Array(UInt16)}, timelines, cells) AS filled,
    arrayMap((timeline, cell) -> cell != '' OR NOT has(filled, timeline), timelines, cells) AS kept
  FROM stored_versions
)
