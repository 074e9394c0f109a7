import { isDeepStrictEqual } from "node:util";
import { FieldtrailError } from "#lib/errors.ts";
import {
  applyPolicy,
  type Catalog,
  type Field,
  type FieldType,
  getMergeGroup,
  type InferredType,
  isStored,
  type Layout,
  type Policy,
  type Sensitivity,
  SOURCE_ID_KEY,
  type Tracking,
} from "./catalog.ts";
import {
  applyClassification,
  type Classification,
  isIdentifierClass,
  tightenField,
} from "./classification.ts";
import { combineTypes, comparesAsNumber } from "./field-types.ts";
import { isBlockedValue } from "./identifiers.ts";

export interface Column {
  /** The field's identity. Columns with the same key map to the same field. */
  key: string;
  /** The `field_name` that users see and type. */
  name: string;
  label?: string;
  /** The default policy (tracked if omitted). An existing field takes it only if it is stricter. */
  policy?: Policy;
  sensitivity?: Sensitivity;
  /** With the policy `restricted`: the field is unrecognized and awaits an admin's review. */
  pending?: true;
  /** The classification comes from this batch's values or from a rename, not from the column's name. */
  isDetected?: boolean;
  /** The type in the source's metadata. */
  type?: FieldType;
  /** The type inferred from this batch's values. Feeds have no layout, so they must use `type`. */
  inferredType?: InferredType;
  /** The dominant character pattern of this batch's values, or an empty string. */
  valuePattern?: string;
  /** Display text for stored values, such as enumeration options and owner ids. */
  valueLabels?: Readonly<Record<string, string>>;
  hasOwnerLabels?: true;
}

/** Field ids are stored as `UInt16`. */
const MAX_FIELDS = 65_000;

/**
 * Applies the `ignore` and `only` lists to a default policy. Merged fields pass several `keys`, and match a
 * list by any of them.
 */
function applyTrackingLists(
  { ignore, only }: Tracking,
  keys: readonly string[],
  defaultPolicy: Policy,
): Policy {
  const isInList = (list: readonly string[]): boolean => keys.some((key) => list.includes(key));
  const isExcluded = isInList(ignore) || (only !== undefined && !isInList(only));
  return isExcluded && defaultPolicy !== "blocked" ? "ignored" : defaultPolicy;
}

export interface PolicyOverrides {
  /** By field key: the policies of a removed collection that had the same name. They apply to new fields. */
  retainedPolicies?: ReadonlyMap<string, Policy>;
  /** The fields that the batch stores even if they are ignored or blocked. */
  storedFieldIds?: ReadonlySet<number>;
}

/** A mutable copy of the catalog, which one ingest batch extends with its columns. */
export class CatalogDraft {
  private readonly baseCatalog: Catalog;
  readonly fields: Field[];
  /** The batch's `ignore` and `only` lists, if they differ from the collection's. */
  readonly newTracking?: Tracking;
  readonly fieldsWithDroppedValues = new Set<Field>();
  /** `regroupEntities` updates it. */
  readonly distinctVariantSets: Set<number>;
  private readonly fieldsByKey: Map<string, Field>;
  private readonly tracking: Tracking;
  private readonly layouts: Layout[];
  /** This batch's columns by field id, in header order. */
  private readonly columns = new Map<number, Column>();
  private readonly detected = new Map<number, Classification>();
  private readonly overrides: PolicyOverrides;
  private readonly fieldsByColumn = new WeakMap<Column, Field>();

  constructor(base: Catalog, tracking: Tracking = base.tracking, overrides: PolicyOverrides = {}) {
    this.overrides = overrides;
    this.baseCatalog = base;
    this.distinctVariantSets = new Set(base.distinctVariantSets);
    this.tracking = { ignore: tracking.ignore, ...(tracking.only && { only: tracking.only }) };
    this.layouts = [...base.layouts];
    this.newTracking = isDeepStrictEqual(this.tracking, base.tracking) ? undefined : this.tracking;
    this.fields = base.fields.map((field) => {
      if (!this.newTracking || field.policy === "blocked") return { ...field };
      const [before, after] = [
        this.getPolicyForTracking(field, base.tracking),
        this.getPolicyForTracking(field, tracking),
      ];
      return { ...field, policy: before === after ? field.policy : after };
    });
    this.fieldsByKey = new Map(this.fields.map((field) => [field.key, field]));
  }

  /** Returns the field for `column`, and registers it if its key is new. */
  resolveField(column: Column): Field {
    const existingField = this.fieldsByColumn.get(column);
    if (existingField) return existingField;
    const field = this.fieldsByKey.get(column.key) ?? this.registerField(column);
    const classification = toClassification(column);
    if (column.isDetected) this.restrictField(field, classification);
    else if (this.isNowRecognized(field, column))
      this.replaceField(field, applyClassification(field, classification));
    else this.replaceField(field, tightenField(field, classification));
    if (column.label) field.sourceLabel = column.label;
    if (column.valueLabels) field.valueLabels = { ...field.valueLabels, ...column.valueLabels };
    if (column.hasOwnerLabels) field.hasOwnerLabels = true;
    if (column.type) field.sourceType = column.type;
    // Provisional, for the batch's counts. `resolveFieldTypes` sets the type that is committed.
    field.type = field.adminType ?? field.sourceType ?? combineTypes([field.type, column.inferredType]);
    if (comparesAsNumber(field, this.baseCatalog)) field.isNumericCode = true;
    if (!this.columns.has(field.id)) this.columns.set(field.id, column);
    this.fieldsByColumn.set(column, field);
    return field;
  }

  /** Tightens the policy of `field` and its merge group because of this batch, so that undo can revert it. */
  restrictField(field: Field, classification: Classification): void {
    for (const member of getMergeGroup(this.fields, field)) {
      this.replaceField(member, tightenField(member, classification));
      this.detected.set(member.id, classification);
    }
  }

  /**
   * Adds the columns of an earlier layout. Needed when rows were skipped by hash, so their columns were never
   * parsed.
   */
  inheritLayout({ fields, spellings, types }: Layout): void {
    for (const id of fields.filter((fieldId) => !this.columns.has(fieldId))) {
      const { key, name } = this.fields[id - 1] as Field;
      this.columns.set(id, { key, name: spellings[id] ?? name, inferredType: types?.[id] });
    }
  }

  /**
   * True if `value` must not be stored in the field: it is a government id or a bank detail, and no admin has
   * unblocked the field for such values.
   */
  dropsValue(fieldId: number, value: string): boolean {
    if (!isBlockedValue(value)) return false;
    const field = this.fields[fieldId - 1] as Field;
    if (isIdentifierClass(field.sensitivity)) return false;
    this.fieldsWithDroppedValues.add(field);
    return true;
  }

  readonly storesField = (field: Field): boolean =>
    isStored(field) || this.overrides.storedFieldIds?.has(field.id) === true;

  registerSourceIdField(): number {
    return (
      this.fieldsByKey.get(SOURCE_ID_KEY) ??
      this.registerField({ key: SOURCE_ID_KEY, name: SOURCE_ID_KEY, policy: "ignored" })
    ).id;
  }

  listReportedFields(): Field[] {
    return this.fields.filter(({ id }) => this.columns.has(id));
  }

  /** Returns the layout of the columns that the batch has reported so far. */
  buildLayout(open: boolean): Layout {
    const fields = this.listReportedFields();
    const columns = [...this.columns];
    const spellings = columns.flatMap(([id, { name }]) =>
      name === this.fields[id - 1]?.name ? [] : [[id, name]],
    );
    const types = columns.flatMap(([id, { inferredType }]) => (inferredType ? [[id, inferredType]] : []));
    const header = columns.flatMap(([id, { valuePattern }]): [number, string][] =>
      valuePattern === undefined ? [] : [[id, valuePattern]],
    );
    return {
      fields: fields.filter(this.storesField).map(({ id }) => id),
      excluded: (open ? this.fields : fields).filter((field) => !this.storesField(field)).map(({ id }) => id),
      open,
      spellings: Object.fromEntries(spellings),
      ...(types.length > 0 && { types: Object.fromEntries(types) }),
      ...(this.detected.size > 0 && { detected: Object.fromEntries(this.detected) }),
      ...(header.length > 0 && { header }),
    };
  }

  /** Returns the index of `layout` in the catalog, and appends it if no equal layout exists. */
  registerLayout(layout: Layout): number {
    const index = this.layouts.findIndex((other) => isDeepStrictEqual(other, layout));
    return index >= 0 ? index : this.layouts.push(layout) - 1;
  }

  buildCatalog(): Catalog {
    const { fields, tracking, layouts } = this;
    const { distinctVariantSets: _previous, ...base } = this.baseCatalog;
    const distinctVariantSets = [...this.distinctVariantSets];
    return {
      ...base,
      fields,
      tracking,
      layouts,
      ...(distinctVariantSets.length > 0 && { distinctVariantSets }),
    };
  }

  /**
   * Returns the catalog to commit for a held snapshot: it gains the layout and the new or newly sensitive
   * fields, but not the tracking lists.
   */
  buildHeldCatalog(): Catalog {
    const { baseCatalog: base } = this;
    const fields = this.fields.map((field, i) => {
      const existingField = base.fields[i];
      if (existingField?.defaultPolicy === field.defaultPolicy && existingField.pending === field.pending)
        return existingField;
      return {
        ...field,
        type: existingField?.type ?? field.type,
        isNumericCode: existingField?.isNumericCode,
        policy: this.getPolicyForTracking(field, base.tracking),
      };
    });
    return { ...base, fields, layouts: this.layouts };
  }

  private getPolicyForTracking(field: Field, tracking: Tracking): Policy {
    const keys = [field, ...getMergeGroup(this.baseCatalog.fields, field)].map(({ key }) => key);
    return applyTrackingLists(tracking, keys, field.defaultPolicy);
  }

  /** True if a connector now recognizes a field that is pending only because its name was unknown. */
  private isNowRecognized(field: Field, { policy = "tracked" }: Column): boolean {
    return (
      field.pending === true &&
      policy === "tracked" &&
      getMergeGroup(this.fields, field).length === 1 &&
      !this.layouts.some(({ detected }) => detected?.[field.id])
    );
  }

  /** Updates `field` in place, because callers cache it by identity. */
  private replaceField(field: Field, replacement: Field): void {
    if (replacement === field) return;
    delete field.pending;
    delete field.sensitivity;
    Object.assign(field, replacement);
  }

  private registerField(column: Column): Field {
    if (this.fields.length >= MAX_FIELDS) {
      throw new FieldtrailError("input", `A collection can have at most ${MAX_FIELDS} fields.`);
    }
    const { key, name } = column;
    const classification = toClassification(column);
    let field: Field = {
      id: this.fields.length + 1,
      key,
      name,
      type: "text",
      ...classification,
      defaultPolicy: classification.policy,
    };
    const retainedPolicy = this.overrides.retainedPolicies?.get(key);
    if (retainedPolicy && field.policy !== "blocked")
      field = { ...applyPolicy(field, retainedPolicy), defaultPolicy: retainedPolicy };
    field.policy = applyTrackingLists(this.tracking, [key], field.policy);
    this.fields.push(field);
    this.fieldsByKey.set(key, field);
    return field;
  }
}

export function toClassification({ policy = "tracked", sensitivity, pending }: Column): Classification {
  return { policy, ...(sensitivity && { sensitivity }), ...(pending && { pending }) };
}

/** Returns the classification that ingesting `column` gives its `field`, so that a connector need not request a blocked one. */
export function predictClassification(column: Column, field: Field | undefined): Classification {
  return field ? tightenField(field, toClassification(column)) : toClassification(column);
}
