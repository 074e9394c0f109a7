import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** Returns the directory that contains `package.json` and `sql/`, from source or from `dist/`. */
export function getPackageRoot(): string {
  let directory = import.meta.dirname;
  while (!existsSync(join(directory, "package.json"))) directory = dirname(directory);
  return directory;
}
