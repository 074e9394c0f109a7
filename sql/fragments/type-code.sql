-- An expression: the type of `field`. It is 0 for text, 1 for quantities, 2 for dates and times, and higher for the others.
transform(field, arrayPushBack({typedFields:Array(UInt16)}, 0), arrayPushBack({typeCodes:Array(UInt8)}, 0), 0)
