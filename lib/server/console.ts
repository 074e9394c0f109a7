/**
 * Next prints thrown errors to the console with their messages and causes, which can contain ids and field
 * values. Console errors and warnings are therefore redirected to the log, which keeps only safe fields.
 */
import { type Log, toLogFields } from "#lib/log.ts";

export function redirectConsole(log: Log): void {
  // Next's progress messages would be mixed into the command's standard output.
  console.log = () => {};
  for (const level of ["error", "warn"] as const) {
    console[level] = (...printed: unknown[]) => {
      // For text-only output, a new error's stack identifies the caller.
      const error = printed.find((each) => each instanceof Error) ?? new Error();
      log[level](toLogFields(error), "The dashboard reported an error");
    };
  }
}
