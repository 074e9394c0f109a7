-- A condition: the entry matches the filters. An empty string or array disables its filter.
at BETWEEN {since:Int64} AND {until:Int64}
AND ({actor:String} = '' OR actor = {actor:String})
AND ({action:String} = '' OR action = {action:String})
AND ({target:String} = '' OR target = {target:String} OR startsWith(target, concat({target:String}, '/')))
AND (empty({subjects:Array(String)}) OR subject IN {subjects:Array(String)})
AND ({field:String} = '' OR arrayExists(name -> lowerUTF8(name) = lowerUTF8({field:String}), fields))
