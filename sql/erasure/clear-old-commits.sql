-- Clears the catalogs and cursors that a later commit replaced. They can contain ids and value labels.
-- The entity merges are kept: they hold only keys, and `loadPastState` reads them.
ALTER TABLE commits
UPDATE cursors = '',
  catalog = multiIf(catalog = '', '', NOT JSONHas(catalog, 'entityMerges'), '{}',
    concat('{"entityMerges":', JSONExtractRaw(catalog, 'entityMerges'), '}'))
IN PARTITION tuple({collection:UInt32})
WHERE id < {commit:UInt64} AND (catalog != '' OR cursors != '')
SETTINGS mutations_sync = 2
