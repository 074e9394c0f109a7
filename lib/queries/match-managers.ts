/** Matches values of the manager field with entities, for the org chart, row scopes, data quality and labels. */
import { z } from "zod";
import { holdsEmployeeNumbers } from "#lib/catalog/field-roles.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { expandUmlauts, splitSearchWords } from "#lib/search-text.ts";
import type { SpellingSource } from "./spellings.ts";

/** The limit of ClickHouse's `multiSearchAny`. */
const MAX_NEEDLE_COUNT = 255;

const params = z.object({ managerValues: uncheckedArray<string>() });
const row = z.object({
  manager: z.string(),
  /** The keys of the entities that match best, whether or not they are employed. */
  candidates: uncheckedArray<number>(),
  /** The id and name of one candidate. */
  id: z.string(),
  name: z.string(),
});
type ManagerMatch = z.infer<typeof row>;

const idQuery = defineQuery("queries/match-manager-ids", { params, row });
const termQuery = defineQuery("queries/match-manager-terms", {
  params: params.extend({
    searchNeedles: z.array(z.string()),
    holdsNumbers: z.boolean(),
    allowsVariants: z.boolean(),
    isApproximate: z.boolean(),
  }),
  row,
});

type MatchSource = Pick<SpellingSource, "roles" | "select">;

interface MatchOptions {
  /** Unless it is false, a name also matches in another word order, or without a middle initial. */
  allowsVariants?: boolean;
  /** Only entities with a term that contains one of them are compared. */
  needles?: string[];
}

/** Whether `value` has the form of an id or an employee number. */
export function isCode(value: string): boolean {
  return /^[^\s@]*\d[^\s@]*$/.test(value);
}

/** Returns the match of each of `values` that has one. */
export async function matchManagers(
  source: MatchSource,
  values: Iterable<string>,
  options?: MatchOptions,
): Promise<Map<string, ManagerMatch>> {
  const unmatchedValues = new Set(values);
  const idMatches = await matchManagerIds(source, [...unmatchedValues]);
  for (const { manager } of idMatches) unmatchedValues.delete(manager);
  const termMatches = await matchManagerTerms(source, [...unmatchedValues], options);
  return new Map([...idMatches, ...termMatches].map((match) => [match.manager, match]));
}

/** Matches those of `values` that are exactly an id. That is the best match, and several times faster than the others. */
export async function matchManagerIds(source: MatchSource, values: string[]): Promise<ManagerMatch[]> {
  const managerValues = holdsEmployeeNumbers(source) ? [] : values.filter(isCode);
  return managerValues.length > 0 ? source.select(idQuery, { managerValues }) : [];
}

/** Matches `values` with the ids, numbers, emails and names of entities. Comparing only exact keys takes half the time. */
export async function matchManagerTerms(
  source: MatchSource,
  values: string[],
  { allowsVariants = true, needles }: MatchOptions = {},
): Promise<ManagerMatch[]> {
  const holdsNumbers = holdsEmployeeNumbers(source);
  const selectMatches = async (managerValues: string[], isApproximate: boolean): Promise<ManagerMatch[]> =>
    managerValues.length === 0
      ? []
      : source.select(termQuery, {
          managerValues,
          // Every search text contains a tab.
          searchNeedles: needles ?? listNeedles(managerValues) ?? ["\t"],
          holdsNumbers,
          allowsVariants,
          isApproximate,
        });
  const unmatchedValues = new Set(values.filter(Boolean));
  // `matchManagerIds` has tried the codes, so they are unlikely to have an exact match.
  const likelyValues = [...unmatchedValues].filter((value) => holdsNumbers || !isCode(value));
  const exactMatches = await selectMatches(likelyValues, false);
  for (const { manager } of exactMatches) unmatchedValues.delete(manager);
  return [...exactMatches, ...(await selectMatches([...unmatchedValues], true))];
}

/**
 * Returns the words of `texts`, in each spelling of an umlaut and without the zeros that a number may have.
 * A manager value and an entity that it matches share one of them. Returns undefined if there are too many to search for.
 */
export function listNeedles(texts: readonly string[]): string[] | undefined {
  const needles = new Set<string>();
  for (const text of texts) {
    const spellings = `${text} ${expandUmlauts(text)} ${text.replace(/([aou])e/gi, "$1")}`;
    for (const word of splitSearchWords(spellings.replace(/[()<>[\]]/g, " ")))
      needles.add(word.replace(/^0*(\d+)(\.0)?$/, "$1"));
    if (needles.size > MAX_NEEDLE_COUNT) return undefined;
  }
  return [...needles];
}
