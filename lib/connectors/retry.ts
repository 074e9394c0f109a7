/** Bounded retries and inactivity timeouts for operations on a remote service. */
import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { FieldtrailError, isExpectedError } from "#lib/errors.ts";

export interface RequestContext {
  signal: AbortSignal;
  /** Retries at most twice, and never after a timeout: a user is waiting, or the service is known to be down. */
  failFast?: boolean;
  /** Called before each retry, and with `undefined` when a retried operation ends. */
  reportRetry?(retry: RetryReport | undefined): void;
}

export interface RetryReport {
  /** One sentence, without data or secrets. */
  cause: string;
  retryNumber: number;
  delayMs: number;
}

/** The defaults of all connectors. Tests shorten them. */
export const RETRY_POLICY = {
  maxRetries: 5,
  /** The first backoff is between this value and twice this value. It doubles with each retry. */
  backoffMs: 250,
  /** The inactivity timeout of the first attempt. It triples after each timeout, so a slow service succeeds. */
  timeoutMs: 15_000,
  maxTimeoutCount: 3,
};

/** If a service asks for a longer delay, the run fails instead of blocking its queue. */
const MAX_DELAY_MS = 300_000;

/** The connection failed or timed out. */
export class ConnectionError extends FieldtrailError {
  /** The cause, without the next step. */
  readonly summary: string;
  readonly isTimeout: boolean;

  constructor(summary: string, { isTimeout = false, cause }: { isTimeout?: boolean; cause?: unknown } = {}) {
    super("source", `${summary} Check the network and the service's status, then try again.`, { cause });
    this.summary = summary;
    this.isTimeout = isTimeout;
  }
}

export function isConnectionError(error: unknown): error is ConnectionError {
  return isExpectedError(error) && "isTimeout" in error;
}

export interface RetryOptions extends RequestContext {
  /** The service's name, for messages. */
  service: string;
  maxRetries?: number;
  /** Multiplies the inactivity timeout, for an operation that is slow to start. */
  timeoutFactor?: number;
  /** Awaited before each attempt's timeout starts, for example by a rate limiter. */
  beforeAttempt?(): Promise<unknown>;
  /** For an error other than a `ConnectionError`: the minimum delay before a retry, or undefined for none. */
  getRetryDelayMs?(error: unknown): number | undefined;
}

export interface Attempt {
  /** Aborted by the caller's signal or by the inactivity timeout. The operation must then reject. */
  signal: AbortSignal;
  timeoutMs: number;
  /** Restarts the inactivity timeout. Call it whenever data arrives. */
  resetTimeout(): void;
}

/** Runs `operation` until it succeeds or the retries are exhausted. It must be safe to repeat. */
export async function runWithRetries<T>(
  options: RetryOptions,
  operation: (attempt: Attempt) => Promise<T>,
): Promise<T> {
  const { signal, failFast, reportRetry, maxRetries = RETRY_POLICY.maxRetries, timeoutFactor = 1 } = options;
  let timeoutCount = 0;
  let hasRetried = false;
  return pRetry(
    async () => {
      await options.beforeAttempt?.();
      const timeoutMs = RETRY_POLICY.timeoutMs * timeoutFactor * 3 ** timeoutCount;
      return runWithTimeout(options, timeoutMs, operation);
    },
    {
      signal,
      retries: failFast ? Math.min(2, maxRetries) : maxRetries,
      minTimeout: RETRY_POLICY.backoffMs,
      randomize: true,
      async shouldRetry({ error, attemptNumber, retryDelay }) {
        const isDisconnection = isConnectionError(error);
        if (
          isDisconnection &&
          error.isTimeout &&
          (failFast || ++timeoutCount >= RETRY_POLICY.maxTimeoutCount)
        )
          return false;
        const minDelayMs = isDisconnection ? 0 : options.getRetryDelayMs?.(error);
        if (minDelayMs === undefined || minDelayMs > (failFast ? RETRY_POLICY.timeoutMs : MAX_DELAY_MS))
          return false;
        const cause = isDisconnection ? error.summary : error.message.replace(/(?<=\.) .*/, "");
        hasRetried = true;
        reportRetry?.({ cause, retryNumber: attemptNumber, delayMs: minDelayMs + retryDelay });
        // p-retry's own backoff follows this delay and provides the jitter.
        await sleep(minDelayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
        return true;
      },
    },
  ).finally(() => hasRetried && reportRetry?.(undefined));
}

async function runWithTimeout<T>(
  { service, signal }: RetryOptions,
  timeoutMs: number,
  operation: (attempt: Attempt) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const controller = new AbortController();
  const timer = setTimeout(() => {
    const summary = `${service} did not respond for ${timeoutMs / 1000} s.`;
    controller.abort(new ConnectionError(summary, { isTimeout: true }));
  }, timeoutMs);
  const abortAttempt = (): void => controller.abort(signal.reason);
  signal.addEventListener("abort", abortAttempt);
  try {
    return await operation({ signal: controller.signal, timeoutMs, resetTimeout: () => timer.refresh() });
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abortAttempt);
  }
}
