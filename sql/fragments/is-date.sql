-- A lambda: whether text starts with an ISO date that is in the calendar.
text -> match(text, '^\\d{4}-((0[13578]|1[02])-(0[1-9]|[12]\\d|3[01])|(0[469]|11)-(0[1-9]|[12]\\d|30)|02-(0[1-9]|1\\d|2[0-8]))|^\\d\\d([02468][048]|[13579][26])-02-29')
