import { getSystemErrorMap } from "node:util";

/** Describes an operating system error as `ENOENT: no such file or directory`, without the path in its `message`. */
export function describeSystemError(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  return (
    getSystemErrorMap()
      .values()
      .find(([name]) => name === code)
      ?.join(": ") ?? `${code}`
  );
}
