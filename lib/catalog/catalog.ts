import { z } from "zod";
import { FieldtrailError } from "#lib/errors.ts";

export const policySchema = z.enum(["tracked", "restricted", "ignored", "blocked"]);
export type Policy = z.infer<typeof policySchema>;

const sensitivitySchema = z.enum([
  "government-id",
  "bank",
  "pay",
  "demographics",
  "health",
  "contact",
  "other",
]);
export type Sensitivity = z.infer<typeof sensitivitySchema>;

export const fieldTypeSchema = z.enum([
  "text",
  "code",
  "number",
  "money",
  "percent",
  "date",
  "datetime",
  "time",
  "boolean",
  "list",
]);
export type FieldType = z.infer<typeof fieldTypeSchema>;

/**
 * `amount` is a column listed in `--amounts`. It overrides every inferred type, and resolves to `money`. `annual` is
 * money of the size of annual salaries, and `schedule` is text such as "Biweekly". They decide the pay period role.
 */
const inferredTypeSchema = z.enum([...fieldTypeSchema.options, "amount", "annual", "schedule"]);
export type InferredType = z.infer<typeof inferredTypeSchema>;

/**
 * Field 0 is not a column. Its value is `LISTED` while the entity is listed, so its changes are the entity's
 * movements.
 */
export const PRESENCE = 0;
export const LISTED = "listed";

const fieldSchema = z.object({
  /** Assigned from 1 in order of registration, and never reused. */
  id: z.int(),
  key: z.string(),
  name: z.string(),
  sourceLabel: z.string().optional(),
  adminLabel: z.string().optional(),
  valueLabels: z.record(z.string(), z.string()).optional(),
  /** `valueLabels` are the names of people, so a row scope limits them. */
  hasOwnerLabels: z.literal(true).optional(),
  policy: policySchema,
  /**
   * The policy that applies when the field is removed from an `--ignore` list. Initially the policy that the
   * connector proposed.
   */
  defaultPolicy: policySchema,
  sensitivity: sensitivitySchema.optional(),
  /** The field was not recognized, and is restricted until an admin reviews it. */
  pending: z.literal(true).optional(),
  /** The policy that an admin last set. */
  adminPolicy: policySchema.optional(),
  /** The effective type. See `resolveFieldTypes`. */
  type: fieldTypeSchema.default("text"),
  /** The field's codes are compared as numbers. See `comparesAsNumber`. */
  isNumericCode: z.literal(true).optional(),
  /** The type in the source's metadata. */
  sourceType: fieldTypeSchema.optional(),
  adminType: fieldTypeSchema.optional(),
  /** The id of the field whose timeline includes this field's values. */
  mergedInto: z.int().optional(),
});
export type Field = z.infer<typeof fieldSchema>;

export const trackingSchema = z.object({ ignore: z.array(z.string()), only: z.array(z.string()).optional() });
export type Tracking = z.infer<typeof trackingSchema>;

/** The set of fields that a snapshot or a file of dated rows reported. */
const layoutSchema = z.object({
  /** Ids of the columns that were stored. */
  fields: z.array(z.int()),
  /**
   * Ids of the columns that were ignored or blocked. If `open` is true, ids of all ignored and blocked
   * fields.
   */
  excluded: z.array(z.int()),
  /** If true, every field outside `excluded` was reported, including fields without a column. */
  open: z.boolean(),
  /** Header texts that differ from the field's `name`, by field id. */
  spellings: z.record(z.string(), z.string()),
  /** The type inferred from each column's name and values, by field id. */
  types: z.record(z.string(), inferredTypeSchema).optional(),
  /** Classifications that came from this import's values or from a rename, by field id. Undo reverts them. */
  detected: z
    .record(z.string(), fieldSchema.pick({ policy: true, sensitivity: true, pending: true }))
    .optional(),
  /** Field ids in header order, and each column's dominant character pattern. They identify a renamed column. */
  header: z.array(z.tuple([z.int(), z.string()])).optional(),
});
export type Layout = z.infer<typeof layoutSchema>;

/** An admin's statement that two entity keys are one person: the old one, then the new one. */
const entityMergeSchema = z.tuple([z.int(), z.int()]);
export type EntityMerge = z.infer<typeof entityMergeSchema>;

/** A collection's fields. The catalog is stored in commit rows, so it changes atomically with the data. */
export const catalogSchema = z.object({
  fields: z.array(fieldSchema),
  tracking: trackingSchema,
  layouts: z.array(layoutSchema),
  hasStatements: z.boolean(),
  hasFeed: z.boolean(),
  entityMerges: z.array(entityMergeSchema).optional(),
  /** For each set of id variants that are different people, such as `007` and `7`: its lowest entity key. */
  distinctVariantSets: z.array(z.int()).optional(),
  /** False in a catalog of release 0.1.0, until `upgradeCatalogs` has added types and pending policies. */
  isClassified: z.boolean().default(false),
});
export type Catalog = z.infer<typeof catalogSchema>;

export const emptyCatalog: Catalog = {
  fields: [],
  tracking: { ignore: [] },
  layouts: [],
  hasStatements: false,
  hasFeed: false,
  isClassified: true,
};

/**
 * The key of an internal, ignored field that holds the id that a row arrived with, if it differs from its entity's.
 * No column has this key, because `normalizeName` removes spaces.
 */
export const SOURCE_ID_KEY = "source id";

export function findSourceIdField({ fields }: Pick<Catalog, "fields">): number | undefined {
  return fields.find(({ key }) => key === SOURCE_ID_KEY)?.id;
}

export function isStored(field: Pick<Field, "policy">): boolean {
  return field.policy === "tracked" || field.policy === "restricted";
}

/**
 * Sets an admin's `policy`, which ends a pending review. A choice between tracked and restricted also becomes
 * `defaultPolicy`, so that it survives a period on an `--ignore` list.
 */
export function applyPolicy({ pending: _pending, ...field }: Field, policy: Policy): Field {
  const becomesDefault = isStored({ policy }) && isStored({ policy: field.defaultPolicy });
  return { ...field, policy, adminPolicy: policy, ...(becomesDefault && { defaultPolicy: policy }) };
}

/** True if the field is stored but hidden from analysts until an admin reviews it. */
export function isPending({ policy, pending }: Pick<Field, "policy" | "pending">): boolean {
  return policy === "restricted" && pending === true;
}

/** Returns `field` and all fields that are merged with it. */
export function getMergeGroup(fields: readonly Field[], field: Field): Field[] {
  return fields.filter((other) => getTimelineId(other) === getTimelineId(field));
}

/** Returns the id of the field whose timeline shows the values of `field`. */
export function getTimelineId({ id, mergedInto }: Field): number {
  return mergedInto ?? id;
}

/** Returns, by the key of each merged entity, the key at the end of its chain of merges. */
export function mapMergedEntities({ entityMerges }: Pick<Catalog, "entityMerges">): Map<number, number> {
  const directTargets = new Map(entityMerges);
  const findLastTarget = (entity: number): number => {
    const chain = new Set([entity]);
    // A set's iterator also visits the entries that the loop adds.
    for (const key of chain) chain.add(directTargets.get(key) ?? key);
    return [...chain].at(-1) as number;
  };
  return new Map(directTargets.keys().map((entity) => [entity, findLastTarget(entity)]));
}

export function getFieldLabel(field: Field): string {
  return field.adminLabel || field.sourceLabel || field.name;
}

/** Normalizes letter case and spacing, so that `Job Title`, `job_title` and `JOBTITLE` have the same key. */
export function normalizeName(name: string): string {
  return (
    name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_]+/g, "") || name
  );
}

/** Finds a field from user input: by exact name, then by name or label ignoring case and spacing. */
export function findField(fields: readonly Field[], input: string): Field {
  const normalizedInput = normalizeName(input);
  const field =
    fields.find(({ name }) => name === input) ??
    fields.find(({ name }) => normalizeName(name) === normalizedInput) ??
    fields.find((candidate) => normalizeName(getFieldLabel(candidate)) === normalizedInput);
  if (!field) throw new FieldtrailError("not-found", `There is no field "${input}". See \`field list\`.`);
  return field;
}
