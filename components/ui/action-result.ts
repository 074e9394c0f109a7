import { unstable_rethrow } from "next/navigation";

export type ActionResult<Value = unknown> = { ok: true; value: Value } | { ok: false; error: string };

/**
 * Calls a server action and returns a network or server failure as a result. If it were thrown, the error
 * boundary would replace the page and discard the user's input.
 */
export async function callAction(action: () => Promise<ActionResult>): Promise<ActionResult> {
  try {
    return await action();
  } catch (error) {
    unstable_rethrow(error);
    const { digest } = error as { digest?: string };
    return {
      ok: false,
      error: digest
        ? `The request failed on the server (log reference ${digest}). Try again.`
        : "Fieldtrail could not be reached. Check your connection and try again.",
    };
  }
}
