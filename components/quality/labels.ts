import type { Check } from "#lib/quality/finding.ts";

export const CHECK_LABELS: Record<Check, { title: string; description: string }> = {
  manager: {
    title: "Missing managers",
    description: "The manager is empty, unknown, ambiguous or not employed.",
  },
  cycle: { title: "Reporting cycles", description: "A reporting line that leads back to where it started." },
  duplicate: {
    title: "Likely duplicates",
    description: "Records with the same name and the same email, birth date, or hire date and title.",
  },
  date: {
    title: "Impossible dates",
    description: "A date that does not exist, or that contradicts another.",
  },
  flip: {
    title: "Flipping values",
    description: "Three or more changes between the same two values in the latest year of data.",
  },
  spelling: {
    title: "Department spellings",
    description: "Departments that differ only in letter case, punctuation or one letter.",
  },
  "fill-rate": {
    title: "Fallen fill rates",
    description: "Fields whose fill rate fell by 20 points or more within a year.",
  },
};
