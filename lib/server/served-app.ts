import type { AppContext } from "./app-context.ts";

const globals = globalThis as { fieldtrail?: AppContext };

/** Shares `app` with the dashboard, which is a separate bundle in the same process. */
export function setServedApp(app: AppContext): void {
  globals.fieldtrail = app;
}

export function isServing(): boolean {
  return globals.fieldtrail !== undefined;
}

/** Returns the context that `fieldtrail serve` opened. */
export function getServedApp(): AppContext {
  if (!globals.fieldtrail) throw new Error("The dashboard must be started by `fieldtrail serve`.");
  return globals.fieldtrail;
}
