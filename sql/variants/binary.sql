-- The sort key for `value` in byte order, which a cursor can resume.
value
