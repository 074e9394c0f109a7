-- The reverse of variants/ascending, with empty values still last.
value = '', {{fragments/plain-amount}} DESC NULLS FIRST, normalize_text(value) DESC
