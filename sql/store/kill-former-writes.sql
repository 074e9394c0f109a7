-- Cancels the statements that a former lease owner still has running, and waits until they have ended.
KILL QUERY
WHERE user = currentUser() AND current_database = {database:String} AND Settings['log_comment'] = {tag:String}
  AND query_kind != 'Select'
SYNC
