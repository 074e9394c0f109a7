-- A condition on `visible_assignments`: the entity is in `population` at `asOf`.
valid_from <= {asOf:Int64} AND valid_to > {asOf:Int64}
AND multiIf({population:String} = 'employed', is_employed, {population:String} = 'listed', is_listed, true)
