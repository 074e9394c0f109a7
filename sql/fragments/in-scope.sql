-- A condition: `entity` is in the viewer's row scope. `scopeMask` is a Base64 bit set of entity keys, in 64-bit words.
true -- unless isScoped
identity(bitTest(reinterpret(base64Decode({scopeMask:String}), 'Array(UInt64)')[intDiv(entity, 64) + 1], entity % 64)) -- if isScoped
