/** The object types, pipelines, owners and properties of the simulated account. */
import {
  ENGAGEMENT_TYPES,
  getModifiedAtProperty,
  STANDARD_OBJECTS,
} from "#lib/connectors/hubspot/objects.ts";

export interface PropertyDefinition {
  name: string;
  label: string;
  type?: string;
  fieldType?: string;
  hubspotDefined?: boolean;
  calculated?: boolean;
  dataSensitivity?: string;
  referencedObjectType?: string;
  options?: { value: string; label: string }[];
}

export const SCHEMAS = [
  { name: "pets", objectTypeId: "2-481", labels: { singular: "Pet", plural: "Pets" }, archived: false },
];

export const TYPES = [
  ...[...STANDARD_OBJECTS.values()].map(({ type }) => type),
  ...ENGAGEMENT_TYPES,
  ...SCHEMAS.map(({ objectTypeId }) => objectTypeId),
];

export const PIPELINES = [{ id: "default", label: "Sales", stages: [{ id: "4821", label: "Negotiation" }] }];

export const OWNERS = [
  { id: "901", userId: 5, email: "ada@example.com", firstName: "Ada", lastName: "Okafor", archived: false },
  { id: "902", userId: 6, email: "bo@example.com", firstName: "Bo", lastName: "Lindqvist", archived: false },
  {
    id: "903",
    userIdIncludingInactive: 7,
    email: "cy@example.com",
    firstName: "Cy",
    lastName: "Tan",
    archived: true,
  },
];

export function createDefaultProperties(type: string): PropertyDefinition[] {
  return [
    { name: "hs_object_id", label: "Record ID", type: "number" },
    { name: getModifiedAtProperty(type), label: "Last modified", type: "datetime" },
    { name: "hs_merged_object_ids", label: "Merged record IDs" },
    { name: "name", label: "Name", hubspotDefined: true },
    { name: "amount", label: "Amount", type: "number", hubspotDefined: true },
    { name: "closedate", label: "Close date", type: "datetime", hubspotDefined: true },
    {
      name: "tier",
      label: "Tier",
      type: "enumeration",
      options: [
        { value: "t1", label: "Gold" },
        { value: "t2", label: "Silver" },
      ],
    },
    {
      name: "hubspot_owner_id",
      label: "Owner",
      type: "enumeration",
      referencedObjectType: "OWNER",
      hubspotDefined: true,
    },
    { name: "score", label: "Score", type: "number", calculated: true, fieldType: "calculation_read_time" },
    { name: "margin", label: "Margin", type: "number", calculated: true, fieldType: "calculation_equation" },
    { name: "diagnosis", label: "Diagnosis", dataSensitivity: "sensitive" },
  ];
}
