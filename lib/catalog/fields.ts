import { FieldtrailError } from "#lib/errors.ts";
import type { ModelPlan } from "#lib/storage/state.ts";
import { type Catalog, type Field, type FieldType, isStored, type Layout, SOURCE_ID_KEY } from "./catalog.ts";
import { getComparisonType } from "./equivalence.ts";
import type { ImportGroup } from "./role-successions.ts";

/** The parts of a collection's state that determine its fields. */
export interface CatalogState {
  catalog: Catalog;
  snapshots: readonly { at: number; layout: number; commit: number }[];
  datedFiles: readonly { at: number; layout: number }[];
}

/** Returns the distinct layouts of the imports that are loaded, in order of time. */
export function listActiveLayouts({ catalog, snapshots, datedFiles }: CatalogState): Layout[] {
  const indexes = [...snapshots, ...datedFiles].sort((a, b) => a.at - b.at).map(({ layout }) => layout);
  return [...new Set(indexes)].flatMap((index) => catalog.layouts[index] ?? []);
}

/** Groups the imports that are loaded by their columns, in order of time. */
export function listImportGroups({ catalog, snapshots, datedFiles }: CatalogState): ImportGroup[] {
  const imports = [...datedFiles.map(({ at, layout }) => ({ at, layout, commit: 0 })), ...snapshots];
  const columnKeys = catalog.layouts.map(({ fields }) => fields.join());
  return imports
    .sort((a, b) => a.at - b.at)
    .flatMap(({ at, commit, layout: layoutIndex }, index) => {
      const previous = imports[index - 1];
      const continuesGroup =
        previous && columnKeys[previous.layout] === columnKeys[layoutIndex] && !previous.commit === !commit;
      if (continuesGroup) return [];
      const layout = catalog.layouts[layoutIndex] as Layout;
      const fieldIds = new Set(layout.fields.map((id) => catalog.fields[id - 1]?.mergedInto ?? id));
      return { at, layout, fieldIds, ...(commit > 0 && { snapshot: { at, commit } }) };
    });
}

/**
 * Returns the fields to display. Each is named as in the earliest import that has it. Fields that occur only
 * in undone or held snapshots are omitted.
 */
export function getCurrentFields(state: CatalogState): Field[] {
  const { catalog } = state;
  const getColumnIds = (layout: Layout): number[] => [...layout.fields, ...layout.excluded];
  const spellings = new Map<number, string | undefined>();
  for (const layout of listActiveLayouts(state)) {
    for (const id of getColumnIds(layout)) if (!spellings.has(id)) spellings.set(id, layout.spellings[id]);
  }
  const importedFieldIds = new Set(catalog.layouts.flatMap(getColumnIds));
  return catalog.fields
    .filter(({ id }) => spellings.has(id) || !importedFieldIds.has(id) || catalog.hasStatements)
    .filter(({ key }) => key !== SOURCE_ID_KEY)
    .map((field) => ({ ...field, name: spellings.get(field.id) ?? field.name }));
}

const TYPE_CODES: Record<FieldType, number> = {
  text: 0,
  code: 0,
  number: 1,
  money: 1,
  percent: 1,
  date: 2,
  datetime: 2,
  time: 2,
  boolean: 3,
  list: 4,
};

/** `inheritedImports` is the result of `listInheritedImports`. */
export function buildModelPlan(
  { fields, entityMerges = [] }: Pick<Catalog, "fields" | "entityMerges">,
  inheritedImports: readonly [number, number][],
): ModelPlan {
  const typedFields = fields.filter((field) => TYPE_CODES[getComparisonType(field)] > 0);
  const merged = fields.flatMap(({ id, mergedInto }) => (mergedInto ? [[id, mergedInto] as const] : []));
  return {
    excluded: fields.filter((field) => !isStored(field)).map(({ id }) => id),
    mergeFrom: merged.map(([id]) => id),
    mergeInto: merged.map(([, into]) => into),
    mergedEntities: entityMerges.map(([from]) => from),
    undoneOrigins: inheritedImports.map(([origin]) => origin),
    inheritingOrigins: inheritedImports.map(([, origin]) => origin),
    typedFields: typedFields.map(({ id }) => id),
    typeCodes: typedFields.map((field) => TYPE_CODES[getComparisonType(field)]),
  };
}

/** Returns the ids of each merge group, with the target field first. */
export function listMergeGroups(fields: readonly Field[]): number[][] {
  const targets = new Set(fields.flatMap(({ mergedInto }) => mergedInto ?? []));
  return [...targets].map((target) => [
    target,
    ...fields.filter(({ mergedInto }) => mergedInto === target).map(({ id }) => id),
  ]);
}

/** Throws if `layout` has two fields of one merge group, since a group represents one renamed column. */
export function assertNoMergedFieldConflict(
  fields: readonly Field[],
  layout: Layout,
  importLabel: string,
): void {
  for (const group of listMergeGroups(fields)) {
    const conflictingFields = fields.filter(({ id }) => group.includes(id) && layout.fields.includes(id));
    if (conflictingFields.length > 1) {
      const names = conflictingFields.map(({ name }) => `"${name}"`).join(" and ");
      throw new FieldtrailError(
        "input",
        `${importLabel} has both ${names}, so they cannot be one merged field.`,
      );
    }
  }
}
