-- A condition on context/review-rows: every filter except the decision. `since` and `until` are the review's period.
multiIf(
  {kind:String} = 'backdated', local_at < {since:Int64},
  {kind:String} = 'ahead', local_at > {until:Int64},
  {kind:String} = 'revised', status != 'new',
  {kind:String} = 'movement', field = 0,
  true
)
AND field IN {fields:Array(UInt16)} -- if fields
AND ifNull(percent * {sizeSign:Int8} > {minPercent:Float64}, false) -- if sizeSign
