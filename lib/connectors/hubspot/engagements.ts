/**
 * The date-versioned API may not serve the umbrella type `engagements`, and the numbered APIs that do are being
 * retired. Each of its routes is then read as the union of the subtypes, which share one id space.
 */
import { isHttpError } from "#lib/connectors/http.ts";
import { ENGAGEMENT_TYPES } from "./objects.ts";

/** Subtypes that an account may not have. */
const OPTIONAL_SUBTYPES = ["communications", "postal_mail"];

export const ENGAGEMENT_SUBTYPES = [...ENGAGEMENT_TYPES, ...OPTIONAL_SUBTYPES];

export function requiresSubtypes(type: string, error: unknown): boolean {
  return type === "engagements" && isHttpError(error, 404, 410);
}

export function isMissingSubtypeError(subtype: string, error: unknown): boolean {
  return OPTIONAL_SUBTYPES.includes(subtype) && isHttpError(error, 400, 404);
}

/** Returns the result of `read(type)` or, if no API version serves `engagements`, one result per subtype. */
export async function readTypeOrSubtypes<T>(type: string, read: (type: string) => Promise<T>): Promise<T[]> {
  try {
    return [await read(type)];
  } catch (error) {
    if (!requiresSubtypes(type, error)) throw error;
  }
  const results: T[] = [];
  for (const subtype of ENGAGEMENT_SUBTYPES) {
    try {
      results.push(await read(subtype));
    } catch (error) {
      if (!isMissingSubtypeError(subtype, error)) throw error;
    }
  }
  return results;
}
