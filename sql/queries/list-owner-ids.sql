-- One row per owner id that a field in `ownerFields` has ever held. HubSpot joins several ids with `;`.
SELECT DISTINCT field, arrayJoin(splitByChar(';', new_value)) AS owner_id
FROM ({{context/changes}})
WHERE field IN {ownerFields:Array(UInt16)}
