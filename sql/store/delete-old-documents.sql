-- Deletes the revisions of one kind of document that precede `revision`. Deletion markers stay, so that no document can
-- reappear while only some parts are rewritten.
ALTER TABLE documents
DELETE WHERE kind = {kind:String} AND revision < {revision:UInt64} AND body != ''
SETTINGS mutations_sync = 2
