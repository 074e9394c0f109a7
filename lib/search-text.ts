/** ASCII replacements for letters that have no Unicode decomposition, and for apostrophes. */
const ASCII_REPLACEMENTS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  ı: "i",
  ħ: "h",
  ς: "σ",
  "'": "",
  "’": "",
  ʼ: "",
};
const REPLACED_LETTERS = new RegExp(`[${Object.keys(ASCII_REPLACEMENTS).join("")}]`, "g");

/** Removes case, accents and apostrophes: `Zoë O’Brien` becomes `zoe obrien`. */
export function normalizeSearchText(text: string): string {
  if (/^[\w .@-]*$/.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(REPLACED_LETTERS, (letter) => ASCII_REPLACEMENTS[letter] ?? letter)
    .replace(/\s+/g, " ");
}

/** Returns the normalized words of `text`. Commas separate words, as in `Lovelace, Ada`. */
export function splitSearchWords(text: string): string[] {
  return normalizeSearchText(text).split(/[ ,]+/).filter(Boolean);
}

/**
 * Returns the German ASCII spelling: `Müller` becomes `Mueller`. It is compared in addition to the normalized text,
 * because reducing `ue` and `oe` instead would make Joe equal to Jo.
 */
export function expandUmlauts(text: string): string {
  return /[äöü]|\u0308/i.test(text)
    ? text
        .normalize("NFD")
        .replace(/([aou])\u0308/gi, "$1e")
        .normalize()
    : text;
}
