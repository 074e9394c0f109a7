/** A listing is the result of a query of any size. It can be read by page number, by cursor, or as a stream. */
import { z } from "zod";
import { resizeBatches } from "#lib/batches.ts";
import type { Query } from "#lib/clickhouse/query.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { clampPage } from "./paging.ts";
import type { QueryContext } from "./query-context.ts";

export interface PageRequest {
  limit: number;
  offset?: number;
  /** The `nextCursor` of the previous page. Unlike an offset, it skips and repeats no rows when others are added. */
  cursor?: string | null;
}

export interface Page<Row> {
  rows: Row[];
  /** Null on the last page, and for a listing or sort order that has no cursor. */
  nextCursor: string | null;
  /** The number of rows from the cursor on, if the statement counts them and the page is not empty. */
  total?: number;
}

export interface Listing<Row> {
  fetchPage(request: PageRequest): Promise<Page<Row>>;
  /** Counts the rows in a statement of its own. A listing without it has pages with a `total`. */
  count?(): Promise<number>;
  /** Whether the pages have a `total`, which takes less time than `count`. */
  prefersTotal?: boolean;
  /** Yields all rows in batches, in bounded memory. */
  stream(): AsyncGenerator<Row[]>;
}

/** The parameters that `createListing` adds. `after` is the sort key of the last row read, or empty. */
export const pagingParams = z.object({
  limit: z.int(),
  offset: z.int(),
  after: z.array(z.union([z.int(), z.string()])),
});
type PagingParams = z.infer<typeof pagingParams>;
type SortKey = PagingParams["after"];

type OwnParams<Params> = Omit<NoInfer<Params>, keyof PagingParams>;

interface ListingSource<Params, StoredRow, Row> {
  query: Query<Params, StoredRow>;
  params: OwnParams<Params> | (() => Promise<OwnParams<Params>>);
  toRows(storedRows: StoredRow[]): Row[] | Promise<Row[]>;
  cursor?: { schema: z.ZodType<SortKey>; getKey(storedRow: StoredRow): SortKey };
  /** Returns cheaper parameters that each select a prefix of the rows. The first that fills the page is used. */
  listPrefixes?(params: NoInfer<Params>): NoInfer<Params>[];
  /** The most rows that a stream passes to one call of `toRows`. */
  batchSize?: number;
}

export function createListing<Params extends PagingParams, StoredRow extends object, Row>(
  context: QueryContext,
  { query, params, toRows, cursor, listPrefixes, batchSize = 4000 }: ListingSource<Params, StoredRow, Row>,
): Listing<Row> {
  const getParams = async (paging: PagingParams): Promise<Params> =>
    ({ ...(typeof params === "function" ? await params() : params), ...paging }) as Params;
  return {
    async fetchPage({ limit, offset = 0, cursor: encodedKey }) {
      const after = encodedKey ? decodeCursor(encodedKey, cursor?.schema ?? z.never()) : [];
      const pageParams = await getParams({ limit: limit + 1, offset, after });
      let found: StoredRow[] = [];
      for (const attempt of [...(listPrefixes?.(pageParams) ?? []), pageParams]) {
        found = await context.select(query, attempt);
        if (found.length > limit) break;
      }
      const [first] = found;
      const last = found.length > limit ? found[limit - 1] : undefined;
      return {
        rows: await toRows(found.slice(0, limit)),
        nextCursor: last && cursor ? encodeCursor(cursor.getKey(last)) : null,
        total: first && "total" in first ? Number(first.total) : undefined,
      };
    },
    async *stream() {
      const paging = { limit: Number.MAX_SAFE_INTEGER, offset: 0, after: [] };
      for await (const rows of resizeBatches(context.stream(query, await getParams(paging)), batchSize))
        yield await toRows(rows);
    },
  };
}

export function encodeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString("base64url");
}

export function decodeCursor<Position>(cursor: string, schema: z.ZodType<Position>): Position {
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new FieldtrailError(
      "input",
      "The cursor is not valid for this listing. Request the first page again.",
    );
  }
}

/** Fetches page number `page` of a listing that has a `count` or a `total` column, or the last page if there are fewer. */
export async function fetchNumberedPage<Row>(
  listing: Listing<Row>,
  page: number,
  size: number,
): Promise<{ rows: Row[]; page: number; total: number }> {
  const [count, { rows, total = count }] = await Promise.all([
    listing.prefersTotal ? undefined : listing.count?.(),
    listing.fetchPage({ limit: size, offset: (page - 1) * size }),
  ]);
  if (rows.length > 0 || page === 1) return { rows, page, total: total ?? 0 };
  const rowCount = total ?? (await listing.fetchPage({ limit: 1 })).total ?? 0;
  return fetchNumberedPage(listing, clampPage(page, rowCount, size).page, size);
}

/** The public form of a listing. `record` is the shape of a row in the CLI's JSON Lines. */
export interface ListingSchemas<Input extends z.ZodType, Row, RecordSchema extends z.ZodObject> {
  input: Input;
  record: RecordSchema;
  toRecord(row: Row): z.output<RecordSchema>;
}

/** Returns a query function that validates its input, and carries the schemas from which interfaces are generated. */
export function defineListing<Input extends z.ZodType, Row, RecordSchema extends z.ZodObject>(
  schemas: ListingSchemas<Input, Row, RecordSchema>,
  create: (context: QueryContext, input: z.output<Input>) => Listing<Row>,
): ((context: QueryContext, input: z.input<Input>) => Listing<Row>) &
  ListingSchemas<Input, Row, RecordSchema> {
  return Object.assign(
    (context: QueryContext, input: z.input<Input>) => create(context, schemas.input.parse(input)),
    schemas,
  );
}
