-- One row: the distinct actors, targets and restricted fields in the audit log.
SELECT arraySort(groupUniqArray(actor)) AS actors, arraySort(groupUniqArrayIf(target, target != '')) AS targets,
  arraySort(groupUniqArrayArray(audit.fields)) AS fields
FROM audit
