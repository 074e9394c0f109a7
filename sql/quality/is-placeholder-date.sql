-- A lambda: whether a text is one of the values that systems write for "no date".
(text -> match(text, '^(0000|0001-01-01|1753-01-01|1899-12-3|1900-01-0|2999|4712|9999)'))
