-- Sort keys for list-field-values: the count on day number `sortDay`, then the highest count. `direction` is 1 or -1.
counts[{sortDay:UInt8}] * {direction:Int8}, arrayMax(counts) * {direction:Int8}
