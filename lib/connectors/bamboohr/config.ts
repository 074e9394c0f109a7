import { z } from "zod";
import { baseUrlSchema } from "#lib/connectors/manifest.ts";
import { FieldtrailError } from "#lib/errors.ts";

export const READERS = ["datasets", "report"] as const;
export type ReaderName = (typeof READERS)[number];

export const READER_TITLES: Record<ReaderName, string> = {
  datasets: "Datasets",
  report: "the custom report",
};

/** Anything other than a single DNS label could send the key to another host. */
const subdomainSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/,
    'The subdomain consists of letters, digits and dashes: for https://acme.bamboohr.com, enter "acme".',
  );

export const settingsSchema = z.object({
  subdomain: subdomainSchema,
  baseUrl: baseUrlSchema.optional(),
  reader: z.enum(READERS).optional(),
});
export type BamboohrSettings = z.infer<typeof settingsSchema>;

export const configSchema = z.object({
  subdomain: subdomainSchema,
  /**
   * Fixed at connection time: the readers format values differently, so switching would record spurious
   * changes.
   */
  reader: z.enum(READERS),
  /** Overrides the API's scheme, host and port. */
  baseUrl: z.string().optional(),
});
export type BamboohrConfig = z.infer<typeof configSchema>;

export const EMPLOYEE_COLLECTIONS = [
  {
    part: "",
    noun: { one: "employee", many: "employees" },
    // `employmentHistoryStatus` is effective-dated, so it is valid for past dates; `status` is not.
    employment: { status: "employmentHistoryStatus", active: "status" },
  },
];

export function parseApiKey(text: string): string {
  if (/^[!-9;-~]{1,200}$/.test(text.trim())) return text.trim();
  throw new FieldtrailError(
    "input",
    "That is not an API key. In BambooHR, open your account menu, choose API Keys, and copy the entire key.",
  );
}
