import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery, noParams } from "#lib/clickhouse/query.ts";
import type { ValueCount } from "#lib/queries/entities/count-entities-by-value.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { normalizeSearchText } from "#lib/search-text.ts";
import type { Finding } from "../finding.ts";

/** Shorter words that differ by a letter are usually different words, such as US and UK. */
const MIN_TYPO_WORD_LENGTH = 5;

const query = defineQuery("quality/department-counts", {
  params: noParams,
  row: z.object({ value: z.string(), count: z.int() }),
});

function splitWords(text: string): string[] {
  return (
    normalizeSearchText(text)
      .replaceAll("&", " and ")
      .match(/[\p{L}\p{N}+#]+/gu) ?? [text]
  );
}

/** Whether one insertion, deletion, substitution or transposition turns `a` into `b`. */
function isOneEditApart(a: string, b: string): boolean {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  const [restA, restB] = [a.slice(index), b.slice(index)];
  return (
    restA.slice(1) === restB ||
    restA === restB.slice(1) ||
    restA.slice(1) === restB.slice(1) ||
    `${restA[1]}${restA[0]}${restA.slice(2)}` === restB
  );
}

function areNearDuplicates(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  const index = a.findIndex((word, other) => word !== b[other]);
  const [wordA = "", wordB = ""] = [a[index], b[index]];
  return (
    Math.max(wordA.length, wordB.length) >= MIN_TYPO_WORD_LENGTH &&
    isOneEditApart(wordA, wordB) &&
    !/\d/.test(wordA + wordB) &&
    a.every((word, other) => other === index || word === b[other])
  );
}

/**
 * Pairs each value with the most frequent earlier one that differs only in case, accents, spacing, punctuation or one
 * letter. `counts` must be sorted by descending count.
 */
export function pairSpellings(counts: readonly ValueCount[]): [variant: ValueCount, usual: ValueCount][] {
  const usualSpellings: { entry: ValueCount; words: string[]; letters: string }[] = [];
  const pairs: [ValueCount, ValueCount][] = [];
  for (const entry of counts) {
    const words = splitWords(entry.value);
    // The separator between two numbers is significant: 1.11 is not 11.1.
    const letters = words.join(" ").replace(/(?<!\d) | (?!\d)/g, "");
    const usual = usualSpellings.find(
      (other) => other.letters === letters || areNearDuplicates(other.words, words),
    );
    if (usual) pairs.push([entry, usual.entry]);
    else usualSpellings.push({ entry, words, letters });
  }
  return pairs;
}

export async function findMisspelledDepartments(context: QueryContext): Promise<Finding[]> {
  const field = context.roles.department as Field;
  return pairSpellings(await context.select(query, {})).map(([variant, usual]) => ({
    check: "spelling",
    problem: `Two similar spellings, with headcounts of ${variant.count.toLocaleString("en")} and ${usual.count.toLocaleString("en")}`,
    entities: [],
    evidence: [variant, usual].map(({ value }) => ({ field, value })),
    signature: [variant.value, usual.value].sort(),
  }));
}
