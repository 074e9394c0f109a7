import { resolve } from "node:path";
import envPaths from "env-paths";

/** Separate from `settings.ts`, so that a forwarded command starts without loading the settings schema. */
export function getDataDirectory(environment: Readonly<Record<string, string | undefined>>): string {
  return resolve(environment.FIELDTRAIL_DATA || envPaths("fieldtrail", { suffix: "" }).data);
}
