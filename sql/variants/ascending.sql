-- Sort keys for `value`: plain amounts by size, then text without case or accents, and empty values last.
value = '', {{fragments/plain-amount}}, normalize_text(value)
