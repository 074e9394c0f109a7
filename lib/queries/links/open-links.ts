import type { Field } from "#lib/catalog/catalog.ts";
import { type LinkSide, listLinks } from "#lib/sources/links.ts";
import { listReadableCollections, openQueryContext, type QueryContext } from "../query-context.ts";
import type { QueryServices } from "../services.ts";

export interface OpenSide {
  context: QueryContext;
  /** Undefined if the key is the record's id. */
  keyField?: Field;
  enabledField?: Field;
}

export interface FieldPair {
  own: Field;
  other: Field;
}

/** A link as one viewer may read it. Each side has its own context, and thereby its own policies and row scope. */
export interface OpenLink {
  own: OpenSide;
  other: OpenSide;
  /** The pairs of which the viewer may read both fields. */
  pairs: FieldPair[];
}

/** Resolves the field ids of `side`, following renames. A field that the viewer may not read is undefined. */
export async function resolveSideFields(
  services: Pick<QueryServices, "getCollection">,
  context: QueryContext,
  side: Omit<LinkSide, "collectionId">,
): Promise<OpenSide & { comparedFields: (Field | undefined)[]; canMatch: boolean }> {
  const { catalog } = await services.getCollection(context.collection.id).getState();
  const findField = (id: number): Field | undefined =>
    context.fields.find((field) => field.id === (catalog.fields[id - 1]?.mergedInto ?? id));
  return {
    context,
    keyField: findField(side.keyField),
    enabledField: findField(side.enabledField),
    comparedFields: side.comparedFields.map(findField),
    // A match would reveal the value of a hidden key.
    canMatch: [side.keyField, side.enabledField].every((id) => id === 0 || findField(id)),
  };
}

/** Lists the collection's links whose other source, keys and enabled fields the viewer may read. */
export async function openLinks(services: QueryServices, context: QueryContext): Promise<OpenLink[]> {
  const { viewer, knownOn } = context;
  const links: OpenLink[] = [];
  for (const link of listLinks(services, context.collection.id)) {
    const record = listReadableCollections(services, viewer).find(({ id }) => id === link.other.collectionId);
    if (!record) continue;
    const otherContext = await openQueryContext(services, viewer, record.name, { knownOn });
    const own = await resolveSideFields(services, context, link.own);
    const other = await resolveSideFields(services, otherContext, link.other);
    const pairs = own.comparedFields.flatMap((field, index) => {
      const otherField = other.comparedFields[index];
      return field && otherField ? { own: field, other: otherField } : [];
    });
    if (own.canMatch && other.canMatch) links.push({ own, other, pairs });
  }
  return links;
}

/** Returns the link to the collection `otherName`, or by default the first. */
export function selectLink(links: readonly OpenLink[], otherName: string | null): OpenLink | undefined {
  return links.find(({ other }) => !otherName || other.context.collection.name === otherName);
}
