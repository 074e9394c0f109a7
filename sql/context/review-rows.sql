-- One row per row of one review that the viewer may read: by the current policy of its field, and by the grant that its
-- values required when they were copied.
SELECT *
FROM review_rows FINAL
WHERE collection = {collection:UInt32} AND generation = {reviewGeneration:UInt64}
  AND if(field = 0, {canReadEmployment:Bool}, field IN {readableFields:Array(UInt16)})
  AND (category = '' OR category IN {readableCategories:Array(String)})
  AND {{fragments/in-scope}} -- if isScoped
