-- An expression: the text that classifies a termination. Without a reason, a status such as "Resigned" can.
multiIf(termination_reason != '', termination_reason, is_inferred, cause_value, status)
