/** Matches field names against phrase lists, ignoring letter case, accents and punctuation. */

const LETTER_REPLACEMENTS: Record<string, string> = { ß: "ss", ł: "l", ø: "o", æ: "ae", ı: "i", đ: "d" };

export function removeAccents(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").normalize("NFC");
}

/** Splits a name into lower-case words without accents: `customNIN1` becomes `custom nin 1`. */
export function splitNameIntoWords(name: string): string {
  return removeAccents(name)
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu, " ")
    .replace(/#|n°/gi, " number ")
    .replaceAll("%", " percent ")
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim()
    .toLowerCase()
    .replace(/[ßłøæıđ]/g, (letter) => LETTER_REPLACEMENTS[letter] as string);
}

const ANNOTATION =
  /^(legal name|work contact) ?[-:] | - (primary( work)?|all|level 0?1)$| in (%|prozent|eur|€)$| as (of|at) [\w ,./-]*\d$| in general display format$|(?<=name) ?\((legal|b(ü|ue)rgerlich)\)$| ?\((work|primary|current|gross|brutto|gesch(ä|ae)ftlich|dienstlich|%|\p{Sc}|usd|eur|gbp|chf|cad|aud|inr|last[\w ,]*first[\w ]*|first[\w ,]*last|[sa]|[dmytj]{2,4}([-./][dmytj]{2,4}){2})\)$/giu;

/** Removes what a report adds to a name without changing its meaning, as in "Salary (USD)" or "Status as of 1/31/2024". */
export function removeAnnotations(name: string): string {
  return name.replaceAll("_", " ").replace(ANNOTATION, "");
}

/** Converts a comma-separated list of regular expressions to one group in which every space is optional. */
export function buildAlternation(phrases: string): string {
  const alternatives = removeAccents(phrases)
    .split(/,\s*/)
    .map((phrase) => phrase.replace(/\s+/g, " ?"));
  return `(?:${alternatives.join("|")})`;
}

export interface NamePhrases {
  /** Match as whole words at any position. A plural "s" is optional. */
  phrases?: string;
  /** Match only as the whole name: "Address", but not "IP address". */
  wholeNames?: string;
  /** Match inside a word, for compound words and for scripts without spaces. */
  substrings?: string;
}

/** Returns a pattern to test the output of `splitNameIntoWords`. */
export function compileNamePattern({ phrases, wholeNames, substrings }: NamePhrases): RegExp {
  const alternatives = [
    phrases && `\\b${buildAlternation(phrases)}s?\\b`,
    wholeNames && `^${buildAlternation(wholeNames)}s?(?: \\d+)?$`,
    substrings && buildAlternation(substrings),
  ];
  return new RegExp(alternatives.filter(Boolean).join("|"));
}
