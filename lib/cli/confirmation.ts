import { Option } from "commander";
import { FieldtrailError } from "#lib/errors.ts";

export function createConfirmationOption(): Option {
  return new Option("--yes", "confirm: this cannot be undone");
}

/** Throws unless `--yes` was given. `deletedData` names what the command deletes. */
export function requireConfirmation({ yes }: { yes?: boolean }, deletedData: string): void {
  if (!yes)
    throw new FieldtrailError("input", `This permanently deletes ${deletedData}. Add --yes to confirm.`);
}
