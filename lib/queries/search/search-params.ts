/** The parameters of sql/context/names.sql and sql/filters/search-words.sql. */
import { z } from "zod";
import { expandUmlauts, splitSearchWords } from "#lib/search-text.ts";

export const searchParams = z.object({
  searchWords: z.array(z.string()),
  /** The words with `ue` for `ü`, or empty if the text has no umlaut. */
  expandedWords: z.array(z.string()),
  searchNeedles: z.array(z.string()),
});

export function buildSearchParams(text: string): z.infer<typeof searchParams> {
  // The engine searches for at most 255 words. Text without any word matches nothing.
  const words = splitSearchWords(text).slice(0, 255);
  if (words.length === 0)
    return { searchWords: text.trim() ? [text] : [], expandedWords: [], searchNeedles: [] };
  const expandedWords =
    expandUmlauts(text) === text ? [] : splitSearchWords(expandUmlauts(text)).slice(0, 255);
  return {
    searchWords: words,
    expandedWords,
    searchNeedles: [words, expandedWords].map(findLongestWord).filter(Boolean),
  };
}

/** The longest word is usually the most selective one. */
function findLongestWord(words: readonly string[]): string {
  return words.reduce((longest, word) => (word.length > longest.length ? word : longest), "");
}
