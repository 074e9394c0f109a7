-- One row per field name that an admin has made tracked in a source, as the audit log records it.
SELECT DISTINCT extract(detail, '^made "(.*)" tracked') AS field_name
FROM audit
WHERE action = 'setting' AND target = {source:String} AND field_name != ''
