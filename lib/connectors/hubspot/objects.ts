/** HubSpot's object types. */
import type { Noun } from "#lib/connectors/connector.ts";

export interface ObjectType {
  /** The name in API paths. */
  type: string;
  noun: Noun;
  /** The required OAuth scope, for error messages. */
  scope: string;
  /** The object types whose associations with this type are tracked. */
  associations: readonly string[];
  mergeable?: boolean;
}

/** The engagement subtypes. Each is searchable, which `engagements` may not be. */
export const ENGAGEMENT_TYPES = ["calls", "emails", "meetings", "notes", "tasks"];

const MAIN_TYPES = ["contacts", "companies", "deals", "tickets"];

function defineObjectType(
  type: string,
  one: string,
  many: string,
  overrides: Partial<ObjectType> = {},
): ObjectType {
  return { type, noun: { one, many }, scope: `crm.objects.${type}.read`, associations: [], ...overrides };
}

const ACTIVITY_OVERRIDES = {
  scope: "crm.objects.contacts.read and sales-email-read",
  associations: MAIN_TYPES,
};

/** By collection name. */
export const STANDARD_OBJECTS: ReadonlyMap<string, ObjectType> = new Map(
  Object.entries({
    contacts: defineObjectType("contacts", "contact", "contacts", {
      associations: ["companies"],
      mergeable: true,
    }),
    companies: defineObjectType("companies", "company", "companies", {
      associations: ["contacts", "deals"],
      mergeable: true,
    }),
    deals: defineObjectType("deals", "deal", "deals", {
      associations: ["contacts", "engagements", "line_items"],
      mergeable: true,
    }),
    engagements: defineObjectType("engagements", "engagement", "engagements", ACTIVITY_OVERRIDES),
    tickets: defineObjectType("tickets", "ticket", "tickets", {
      scope: "tickets",
      associations: ["contacts", "engagements", "line_items"],
      mergeable: true,
    }),
    products: defineObjectType("products", "product", "products"),
    goals: defineObjectType("goal_targets", "goal", "goals", { scope: "crm.objects.goals.read" }),
    orders: defineObjectType("orders", "order", "orders", {
      associations: ["contacts", "companies", "deals", "line_items"],
    }),
    line_items: defineObjectType("line_items", "line item", "line items", {
      associations: ["deals", "products", "quotes", "invoices"],
    }),
    feedback_submissions: defineObjectType(
      "feedback_submissions",
      "feedback submission",
      "feedback submissions",
    ),
  }),
);

const BUILT_IN_OBJECTS = [
  ...STANDARD_OBJECTS.values(),
  ...ENGAGEMENT_TYPES.map((type) => defineObjectType(type, type.slice(0, -1), type, ACTIVITY_OVERRIDES)),
];

export function findBuiltInObject(name: string): ObjectType | undefined {
  return STANDARD_OBJECTS.get(name) ?? BUILT_IN_OBJECTS.find(({ type }) => type === name);
}

/** Returns the built-in type, or a custom type whose `type` is its `objectTypeId`. */
export function getObjectType({ type, noun }: Pick<ObjectType, "type" | "noun">): ObjectType {
  return (
    findBuiltInObject(type) ?? {
      type,
      noun,
      scope: "crm.objects.custom.read and crm.schemas.custom.read",
      associations: MAIN_TYPES,
      mergeable: true,
    }
  );
}

/** A search on the wrong property returns no results instead of an error. */
export function getModifiedAtProperty(type: string): string {
  return type === "contacts" ? "lastmodifieddate" : "hs_lastmodifieddate";
}
