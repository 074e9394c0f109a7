/** Determines which of an object's properties and associations are requested, and how. */
import { type Field, isStored } from "#lib/catalog/catalog.ts";
import { predictClassification } from "#lib/catalog/catalog-draft.ts";
import type { Column } from "#lib/ingest/batch.ts";
import { isMarkedSensitive, type TypedColumn, toColumn } from "./columns.ts";
import type { ObjectType } from "./objects.ts";
import type { Owners } from "./owners.ts";
import type { Property } from "./properties.ts";

export interface Definitions {
  /** All fields, regardless of policy. */
  columns: Column[];
  /** The properties whose changes update the record's modification time. They are read with their history. */
  stated: TypedColumn[];
  /**
   * The properties that change without a new modification time. Equations and rollups have a real history; the
   * revisions of a read-time calculation carry only the time of the read.
   */
  calculated: { column: TypedColumn; hasHistory: boolean }[];
  associations: { column: Column; to: string }[];
  /** The columns of `calculated`, followed by those of `associations`. */
  observed: Column[];
  /** Stored fields that HubSpot later marked sensitive. They are no longer requested. */
  newlySensitiveNames: string[];
  owners: Owners;
}

function isCalculated({ calculated, calculationFormula, fieldType }: Property): boolean {
  return Boolean(calculated || calculationFormula || fieldType?.startsWith("calculation_"));
}

/** `fields` are the collection's stored fields, with their current policies. */
export function buildDefinitions(
  object: ObjectType,
  properties: readonly Property[],
  owners: Owners,
  fields: readonly Field[],
): Definitions {
  const fieldsByKey = new Map(fields.map((field) => [field.key, field]));
  const shouldRequest = (column: Column): boolean =>
    isStored(predictClassification(column, fieldsByKey.get(column.key)));
  const definitions: Definitions = {
    columns: [],
    stated: [],
    calculated: [],
    associations: [],
    observed: [],
    newlySensitiveNames: [],
    owners,
  };
  // Engagement subtypes can define the same name; the stricter definition applies.
  const propertiesByName = new Map<string, Property>();
  for (const property of properties)
    if (!propertiesByName.has(property.name) || isMarkedSensitive(property))
      propertiesByName.set(property.name, property);
  propertiesByName.delete("hs_object_id");

  for (const property of propertiesByName.values()) {
    const column = toColumn(property, owners);

    definitions.columns.push(column);
    if (!shouldRequest(column)) {
      const field = fieldsByKey.get(column.key);
      if (isMarkedSensitive(property) && field && isStored(field))
        definitions.newlySensitiveNames.push(column.name);
    } else if (isCalculated(property)) {
      definitions.calculated.push({ column, hasHistory: property.fieldType !== "calculation_read_time" });
    } else {
      definitions.stated.push(column);
    }
  }
  for (const to of object.associations) {
    const name = `associations.${to}`;
    const column: Column = { key: name, name, label: `Associated ${to.replace("_", " ")}`, type: "list" };
    definitions.columns.push(column);
    if (shouldRequest(column)) definitions.associations.push({ column, to });
  }
  definitions.observed = [...definitions.calculated, ...definitions.associations].map(({ column }) => column);
  return definitions;
}
