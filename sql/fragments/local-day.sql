-- An expression: the start of the day of `local_at`, also before 1970.
local_at - positiveModulo(local_at, 86400000)
