-- One row per inactive part that is still on disk. Filtering on _state also lists the parts being deleted.
SELECT table, name
FROM system.parts
WHERE database = currentDatabase() AND table IN {tables:Array(String)} AND _state IN ('Outdated', 'Deleting', 'DeleteOnDestroy')
