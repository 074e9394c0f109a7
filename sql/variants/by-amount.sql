-- Sort keys for the `value` of a numeric field, such as "$1,234.50", with other text and then empty values last.
parse_quantity(value).1 * if({isDescending:Bool}, -1, 1), value = ''
