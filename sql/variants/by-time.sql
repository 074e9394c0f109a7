-- Sort keys for the `value` of a time field, such as "8:30 PM", with other text and then empty values last.
if(value = '', NULL, toInt64(parseDateTimeBestEffortOrNull(concat('2000-01-01 ', value), 'UTC'))) * if({isDescending:Bool}, -1, 1), value = ''
