import { z } from "zod";
import { baseUrlSchema } from "#lib/connectors/manifest.ts";
import { FieldtrailError } from "#lib/errors.ts";

const HUBSPOT_URL = "https://api.hubapi.com";

const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

export const DEFAULT_DELAY_MS = UNIT_MS.h;

const SEARCH_RATE_MESSAGE = "--search-rate must be an integer greater than 0.";

export const settingsSchema = z.object({
  /** Object names as entered. See `resolveObjects`. */
  objects: z.array(z.string()),
  baseUrl: baseUrlSchema.optional(),
  delay: z.string().default("1h"),
  searchRate: z.coerce
    .number(SEARCH_RATE_MESSAGE)
    .int(SEARCH_RATE_MESSAGE)
    .min(1, SEARCH_RATE_MESSAGE)
    .optional(),
});
export type HubspotSettings = z.infer<typeof settingsSchema>;

const selectedObjectSchema = z.object({
  /** The part of the collection name after `NAME/`. */
  part: z.string(),
  type: z.string(),
  noun: z.object({ one: z.string(), many: z.string() }),
});
export type SelectedObject = z.infer<typeof selectedObjectSchema>;

export const configSchema = z.object({
  baseUrl: z.string().default(HUBSPOT_URL),
  objects: z.array(selectedObjectSchema),
  /** Objects that were selected previously but are not now. */
  paused: z.array(selectedObjectSchema).default([]),
  /** The lag of the delayed stream, which lets HubSpot's search index become consistent. */
  delayMs: z.int().nonnegative().default(DEFAULT_DELAY_MS),
  /** Searches per second. HubSpot allows 5 per account, and search responses have no rate limit headers. */
  searchRate: z.int().positive().default(5),
});
export type HubspotConfig = z.infer<typeof configSchema>;

export function parseDelay(text: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/.exec(text.trim().toLowerCase()) ?? [];
  const delayMs = Math.round(Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS]);
  if (delayMs <= 7 * UNIT_MS.d) return delayMs;
  throw new FieldtrailError("input", "A delay is a number and a unit, such as 2s, 5m or 1h, and at most 7d.");
}

export function formatDelay(delayMs: number): string {
  const [unit, size] = Object.entries(UNIT_MS).find(([, ms]) => delayMs >= ms && delayMs % ms === 0) ?? [
    "s",
    1,
  ];
  return `${delayMs / size}${unit}`;
}
