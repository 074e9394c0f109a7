-- A lambda: the element of `mappedTo` at the index of a value in `mappedFrom`, or else the value itself.
unmapped -> unmapped -- unless mappedFrom
unmapped -> transform(unmapped, {mappedFrom:Array(String)}, {mappedTo:Array(String)}) -- if mappedFrom
