-- A condition: the viewer may read `field`. `identity` skips an index analysis that is slower than the comparison.
identity(field) IN {visibleFields:Array(UInt16)}
