import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { listRoleColumns } from "#lib/catalog/role-successions.ts";
import { defineQuery, withIncludes } from "#lib/clickhouse/query.ts";
import { sortFieldsByKey } from "../field-order.ts";
import { resolveAsOf } from "../inputs.ts";
import { createListing, defineListing, pagingParams } from "../listing.ts";
import type { QueryContext } from "../query-context.ts";
import {
  buildEntityFilterParams,
  entityFilterParams,
  entityFilterSchema,
  valueSourceParams,
  withValueSource,
} from "./entity-filter.ts";
import type { NamedEntity } from "./get-assignments.ts";
import { buildMilestoneParams, MILESTONES, milestoneParams } from "./get-milestones.ts";
import { isNumericField } from "./history-conditions.ts";
import { readEntityValues } from "./read-entity-values.ts";

/** An entity at the requested time, under its latest name. */
export interface EntityRow extends NamedEntity {
  isListed: boolean;
  isEmployed: boolean;
  /** The requested fields, and their values in the same order. */
  fields: readonly Field[];
  values: string[];
}

const input = entityFilterSchema.extend({
  fields: z
    .array(z.string())
    .optional()
    .describe("The names of the fields to return. The default is all fields."),
  sort: z
    .object({
      by: z.union([z.enum(["name", "id", ...MILESTONES]), z.object({ field: z.string() })]),
      desc: z.boolean(),
    })
    .optional()
    .describe("The default is the byte order of ids, which is the only order that has a cursor."),
});

const record = z.object({
  entity_id: z.string(),
  fields: z.record(z.string(), z.string()).describe("The non-empty values, by field name."),
});

function toRecord({ id, fields, values }: EntityRow): z.infer<typeof record> {
  const entries = fields.map(({ name }, index) => [name, values[index]]);
  return { entity_id: id, fields: Object.fromEntries(entries.filter(([, value]) => value)) };
}

const query = defineQuery("queries/list-entities", {
  params: entityFilterParams.extend({
    ...pagingParams.shape,
    ...valueSourceParams.shape,
    ...milestoneParams.shape,
    milestone: z.string(),
    parsesAmounts: z.boolean(),
    isDescending: z.boolean(),
    countsRows: z.boolean(),
  }),
  row: z.object({
    entity: z.int(),
    entity_id: z.string(),
    name: z.string(),
    is_listed: z.boolean(),
    is_employed: z.boolean(),
    title: z.string(),
    department: z.string(),
    location: z.string(),
    manager: z.string(),
    status: z.string(),
    total: z.int().optional(),
  }),
});
type AssignmentRow = z.infer<typeof query.row>;

const countQuery = defineQuery("queries/count-entities", {
  params: entityFilterParams,
  row: z.object({ total: z.int() }),
});

/** A stream reads the changes once for this many entities, and yields this many values at once. */
const ENTITIES_PER_SCAN = 100_000;
const VALUES_PER_BATCH = 20_000;

/** Lists the entities that match a filter at a time, with their values at that time. */
export const listEntities = defineListing(
  { input, record, toRecord },
  (context, { fields: names, sort, ...filter }) => {
    const fieldsByName = new Map(context.fields.map((field) => [field.name, field]));
    const fields = names
      ? [...new Set(names)].flatMap((name) => fieldsByName.get(name) ?? [])
      : sortFieldsByKey(context);
    const sortSource = typeof sort?.by === "object" ? fieldsByName.get(sort.by.field) : sort?.by;
    const order = sort ? selectOrder(sortSource, sort.desc) : "binary";
    const [statement, valueParams] = withValueSource(
      context,
      withIncludes(query, { order: `variants/${order}` }),
      sortSource ?? "id",
    );
    const asOf = resolveAsOf(context, filter.asOf);
    const buildParams = async (countsRows: boolean) => {
      const filterParams = await buildEntityFilterParams(context, filter);
      return {
        ...filterParams,
        ...valueParams,
        ...buildMilestoneParams(context, [sortSource], asOf),
        milestone: typeof sortSource === "string" ? sortSource : "",
        parsesAmounts: order === "by-amount" || filterParams.testsAmounts,
        isDescending: sort?.desc ?? false,
        countsRows,
      };
    };
    const listAssignments = (countsRows: boolean) =>
      createListing(context, {
        query: statement,
        params: () => buildParams(countsRows),
        cursor: sort
          ? undefined
          : { schema: z.array(z.string()).length(1), getKey: (row) => [row.entity_id] },
        batchSize: ENTITIES_PER_SCAN,
        toRows: (rows) => rows,
      });
    const readRows = (rows: AssignmentRow[]) => readEntityRows(context, rows, fields, asOf);
    // A separate count would evaluate the conditions again, which is most of the work.
    const countsRows = Boolean(filter.conditions?.length);
    return {
      async fetchPage(request) {
        const page = await listAssignments(countsRows).fetchPage(request);
        return { ...page, rows: (await Array.fromAsync(readRows(page.rows))).flat() };
      },
      count: async () =>
        (await context.select(countQuery, await buildEntityFilterParams(context, filter)))[0]?.total ?? 0,
      prefersTotal: countsRows,
      async *stream() {
        for await (const rows of listAssignments(false).stream()) yield* readRows(rows);
      },
    };
  },
);

/** Returns the name of the sort keys in sql/variants. */
function selectOrder(source: Field | string | undefined, isDescending: boolean): string {
  if (typeof source === "string" && source !== "id") return "normalized";
  if (typeof source === "object" && isNumericField(source)) return "by-amount";
  if (typeof source === "object" && source.type === "time") return "by-time";
  return isDescending ? "descending" : "ascending";
}

/** Yields the rows of `assignments` in batches. Fields without a role are read from the changes. */
async function* readEntityRows(
  context: QueryContext,
  assignments: readonly AssignmentRow[],
  fields: readonly Field[],
  asOf: number,
): AsyncGenerator<EntityRow[]> {
  // A role column also holds the values of the columns that had the role earlier.
  const columns = fields.map((field) =>
    listRoleColumns(context.roles, field.id).length > 1 ? undefined : context.findRoleColumn(field),
  );
  const otherFields = fields.filter((_, index) => !columns[index]);
  const keys = assignments.map(({ entity }) => entity);
  const batchSize = Math.ceil(VALUES_PER_BATCH / Math.max(5, fields.length));
  const rows: EntityRow[] = [];
  let index = 0;
  for await (const otherValues of readEntityValues(context, keys, otherFields, asOf)) {
    const assignment = assignments[index++] as AssignmentRow;
    const { entity: key, entity_id: id, name, is_listed: isListed, is_employed: isEmployed } = assignment;
    let otherIndex = 0;
    const values = columns.map((column) => (column ? assignment[column] : (otherValues[otherIndex++] ?? "")));
    if (rows.push({ key, id, name, isListed, isEmployed, fields, values }) === batchSize)
      yield rows.splice(0);
  }
  if (rows.length > 0) yield rows;
}
