import { z } from "zod";
import { formatEntityName, ROLE_COLUMNS } from "#lib/catalog/field-roles.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { normalizeSearchText } from "#lib/search-text.ts";
import { type Assignment, getAssignments } from "../entities/get-assignments.ts";
import type { QueryContext } from "../query-context.ts";
import { formatValueLabel } from "../value-labels.ts";
import { buildSearchParams, searchParams } from "./search-params.ts";

const MAX_MATCH_COUNT = 8;

export interface SearchMatch {
  id: string;
  name: string;
  listed: boolean;
  employed: boolean;
  /** The title and department, which distinguish entities with the same name. */
  about: string[];
  /** The value that matched, if neither the name nor the id did. */
  reason?: { value: string; former: boolean };
}

export interface SearchResult {
  total: number;
  found: SearchMatch[];
}

const query = defineQuery("queries/search-entities", {
  params: searchParams.extend({
    wholeValue: z.string(),
    nameStart: z.string(),
    wordStarts: z.array(z.string()),
    limit: z.int(),
  }),
  row: z.object({
    entity: z.int(),
    entity_id: z.string(),
    names: z.record(z.string(), z.string()),
    has_latest_names: z.boolean(),
  }),
});
const countQuery = defineQuery("queries/count-search-matches", {
  params: searchParams,
  row: z.object({ total: z.int() }),
});

/** Returns the stored names of the `limit` entities that best match `text`. */
export async function findMatches(
  context: QueryContext,
  text: string,
  limit: number,
): Promise<z.infer<typeof query.row>[]> {
  const params = buildSearchParams(text);
  const words = params.searchWords;
  if (words.length === 0) return [];
  // An entity can also match under former names, so a row limit can yield fewer entities.
  for (let rowLimit = 2 * limit; ; rowLimit *= 8) {
    const rows = await context.select(query, {
      ...params,
      wholeValue: `\t${words.join(" ")}\t`,
      nameStart: `\t${words.join(" ")}`,
      wordStarts: words.map((word) => ` ${word.replace(/[.@_/-]/g, " ")}`),
      limit: rowLimit,
    });
    const bestRows = [...Map.groupBy(rows, ({ entity }) => entity).values()].flatMap((own) =>
      own.slice(0, 1),
    );
    if (bestRows.length >= limit || rows.length < rowLimit) return bestRows.slice(0, limit);
  }
}

/** Finds entities by current or former name, email, number or id, ignoring case and accents. */
export async function searchEntities(context: QueryContext, text: string): Promise<SearchResult> {
  const rows = await findMatches(context, text, MAX_MATCH_COUNT);
  const params = buildSearchParams(text);
  const keys = rows.map(({ entity }) => entity);
  const [assignments, [count] = []] = await Promise.all([
    getAssignments(context, keys, { withRoles: true }),
    rows.length < MAX_MATCH_COUNT ? undefined : context.select(countQuery, params),
  ]);
  const { roles } = context;
  const shownRoles = ["title", roles.department ? "department" : "location"] as const;

  const nameFields = roles.name.map(({ id }) => id);
  const found = rows.map((row): SearchMatch => {
    const { id, name, isListed, isEmployed, roleValues } = assignments.get(row.entity) as Assignment;
    const otherWords = params.searchWords.filter(
      (word) => !normalizeSearchText(`${name} ${id}`).includes(word),
    );
    const value = [formatEntityName(row.names, id, nameFields), ...Object.values(row.names)]
      .filter((candidate) => otherWords.some((word) => normalizeSearchText(candidate).includes(word)))
      // A name explains a match better than an email address that contains it.
      .sort((a, b) => Number(a.includes("@")) - Number(b.includes("@")))[0];
    return {
      id,
      name,
      listed: isListed,
      employed: isEmployed,
      about: shownRoles.flatMap(
        (role) => formatValueLabel(roleValues[ROLE_COLUMNS.indexOf(role)] ?? "", roles[role]) || [],
      ),
      reason: value === undefined ? undefined : { value, former: !row.has_latest_names },
    };
  });
  return { total: count?.total ?? rows.length, found };
}
