-- Sort keys for a normalized `value`, such as a name or a duration: numbers by size, then text, and empty values last.
toFloat64OrNull(value), value = '', value -- unless isDescending
value = '', toFloat64OrNull(value) DESC NULLS FIRST, value DESC -- if isDescending
