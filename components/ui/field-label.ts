import { type Field, getFieldLabel } from "#lib/catalog/catalog.ts";
import { capitalize } from "./format.ts";

const ACRONYMS = new Set([
  "id",
  "url",
  "fte",
  "ssn",
  "hr",
  "eeo",
  "flsa",
  "ytd",
  "dob",
  "iban",
  "gics",
  "cik",
  "sec",
]);

/** Keyed by source label. A page formats each of its fields many times. */
const labelCache = new Map<string, string>();

function splitIdentifier(label: string): string {
  if (!/^[a-z][A-Za-z\d]*$|^[A-Za-z\d]+(_+[A-Za-z\d]+)+$/.test(label)) return label;
  const words = label
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split(/_+/);
  return capitalize(words.map((word) => (ACRONYMS.has(word) ? word.toUpperCase() : word)).join(" "));
}

/** Returns the label that pages show. A name such as `job_title`, `jobTitle` or `JOB_TITLE` becomes "Job title". */
export function formatFieldLabel(field: Field): string {
  const label = getFieldLabel(field);
  if (field.adminLabel) return label;
  const formattedLabel = labelCache.get(label) ?? splitIdentifier(label);
  labelCache.set(label, formattedLabel);
  return formattedLabel;
}
