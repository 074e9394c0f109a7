-- The variant of events/field-groups for a role field, whose values are columns of the assignments.
visible_assignments
{{events/first-values}}
