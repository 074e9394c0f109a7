/**
 * All view state is in the URL. Each screen declares its parsers, imported from `nuqs/server`, in a
 * `params.ts`: the page reads them with `createLoader`, and its controls write them with `useUrlState`.
 * Defaults are omitted, and an invalid value parses as the default.
 */

import {
  createLoader,
  createParser,
  createSerializer,
  type inferParserType,
  type ParserMap,
  parseAsNativeArrayOf,
  parseAsString,
} from "nuqs/server";
import { parseIsoTime } from "#lib/time.ts";
import { buildCollectionPath, type CollectionPage } from "./paths.ts";

/** Parses a calendar date to a `YYYY-MM-DD` string. */
export const parseAsDay = createParser({
  parse: (text) => (parseIsoTime(text)?.isDateOnly ? text.trim() : null),
  serialize: (day: string) => day,
});

/** Reads `known`, the day as of which a page, its exports and its lookups read the recorded data. */
export const loadKnownParam = createLoader({ known: parseAsDay });

export const parseAsPage = createParser({
  parse: (text) => (/^[1-9]\d{0,6}$/.test(text) ? Number(text) : null),
  serialize: String,
}).withDefault(1);

export const parseAsText = parseAsString.withDefault("");
/** Parses a repeatable parameter. */
export const parseAsTextList = parseAsNativeArrayOf(parseAsString);

/** The parameters of `DataTable` and `Pager`. `sort` is a column id, prefixed with `-` if descending. */
export const tableParams = { page: parseAsPage, sort: parseAsText };

export function parseSort(sort: string): { id: string; desc: boolean } {
  return { id: sort.replace(/^-/, ""), desc: sort.startsWith("-") };
}

/** Returns a function that builds the URL of `page` in a collection, with values for `parsers`. */
export function createPathBuilder<Parsers extends ParserMap>(
  parsers: Parsers,
  page?: CollectionPage,
): (collection: string, params?: Partial<inferParserType<Parsers>>) => string {
  const serialize = createSerializer(parsers);
  return (collection, params = {}) => serialize(buildCollectionPath(collection, page), params);
}

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

/** The props of a page under `/c/[name]`. */
export interface CollectionPageProps {
  params: Promise<{ name: string }>;
  searchParams: SearchParams;
}
