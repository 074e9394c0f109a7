/** Derives a property's default policy, type and value labels from its definition. */
import type { FieldType } from "#lib/catalog/catalog.ts";
import { type Classification, classifySensitivity, PENDING_REVIEW } from "#lib/catalog/classification.ts";
import { isOrdinaryName } from "#lib/catalog/ordinary-names.ts";
import { classifyField } from "#lib/catalog/sensitivity.ts";
import type { Column } from "#lib/ingest/batch.ts";
import type { Owners } from "./owners.ts";
import type { Property } from "./properties.ts";

const VOLATILE_PROPERTY_PATTERN = /^(hs_)?lastmodifieddate$|^hs_time_in_/;

export function isMarkedSensitive({ dataSensitivity }: Property): boolean {
  return (dataSensitivity ?? "non_sensitive") !== "non_sensitive";
}

function classifyProperty(property: Property): Classification {
  const { name, fieldType, hubspotDefined } = property;
  const label = property.label || name;
  const sensitivity = classifyField({ names: [name, label] });
  if (isMarkedSensitive(property)) return { policy: "blocked", sensitivity: sensitivity ?? "other" };
  if (VOLATILE_PROPERTY_PATTERN.test(name)) return { policy: "ignored" };
  // HubSpot reserves the prefix `hs_`.
  const isStandard = hubspotDefined || name.startsWith("hs_");
  // Standard phone numbers and addresses are a CRM's ordinary data.
  if (isStandard && (sensitivity === "contact" || sensitivity === "other")) return { policy: "tracked" };
  if (sensitivity) return classifySensitivity(sensitivity);
  return isStandard || (isOrdinaryName(label) && fieldType !== "textarea")
    ? { policy: "tracked" }
    : PENDING_REVIEW;
}

function getFieldType({ type, fieldType, showCurrencySymbol, numberDisplayHint }: Property): FieldType {
  if (type === "date" || type === "datetime") return type;
  if (type === "bool" || fieldType === "booleancheckbox") return "boolean";
  if (type === "enumeration") return fieldType === "checkbox" ? "list" : "code";
  if (type !== "number") return "text";
  if (showCurrencySymbol || numberDisplayHint === "currency") return "money";
  return numberDisplayHint === "percentage" ? "percent" : "number";
}

export type TypedColumn = Column & { type: FieldType };

export function toColumn(property: Property, owners: Owners): TypedColumn {
  const { name, label, options, referencedObjectType } = property;
  const column: TypedColumn = {
    key: name,
    name,
    label: label ?? undefined,
    type: getFieldType(property),
    ...classifyProperty(property),
  };
  if (name === "hubspot_owner_id" || referencedObjectType === "OWNER")
    Object.assign(column, { valueLabels: owners.byOwnerId, hasOwnerLabels: true });
  else if (options?.length)
    column.valueLabels = Object.fromEntries(
      options.map((option) => [option.value, option.label || option.value]),
    );
  return column;
}
