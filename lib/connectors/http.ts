/** HTTP requests to a source: retried within bounds, never redirected, and aborted by the run's signal. */

import { text as readText } from "node:stream/consumers";
import type { z } from "zod";
import { FieldtrailError, isExpectedError } from "#lib/errors.ts";
import { type Attempt, ConnectionError, type RetryOptions, runWithRetries } from "./retry.ts";

/** A response with a status other than 2xx. Catch it to explain what the status means for your API. */
export class HttpError extends FieldtrailError {
  readonly status: number;
  readonly headers: Headers;
  /** May contain data, so it must not appear in messages or logs. */
  readonly body: string;
  /** The delay that the `Retry-After` header gives, in seconds or as a date. */
  readonly retryAfterMs?: number;

  constructor(service: string, { status, headers }: Response, body: string) {
    super("source", describeStatus(service, status));
    this.status = status;
    this.headers = headers;
    this.body = body;
    const retryAfter = headers.get("retry-after") ?? "";
    const delayMs = /^[\d.]+$/.test(retryAfter)
      ? Number(retryAfter) * 1000
      : Date.parse(retryAfter) - Date.now();
    if (!Number.isNaN(delayMs)) this.retryAfterMs = Math.max(0, delayMs);
  }
}

export function isHttpError(error: unknown, ...statuses: number[]): error is HttpError {
  if (!isExpectedError(error) || !("status" in error)) return false;
  return statuses.length === 0 || statuses.includes(error.status as number);
}

/** Returns a rejection handler that turns a response with one of `statuses`, or with any if none is given, into undefined. */
export function ignoreStatuses(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!isHttpError(error, ...statuses)) throw error;
  };
}

export interface RequestOptions extends Omit<RetryOptions, "getRetryDelayMs"> {
  headers?: Readonly<Record<string, string>>;
  /** `json` or `form` makes the request a POST. It is retried like a GET, so it must be idempotent. */
  json?: unknown;
  form?: URLSearchParams;
  /** Called after every attempt, with the response headers if they arrived. */
  afterAttempt?(headers: Headers | undefined): void;
  /** Overrides the default of retrying 408, 429 and 5xx: a minimum delay, or `false` for no retry. */
  getStatusDelayMs?(error: HttpError): number | false | undefined;
}

export interface HttpResponse {
  headers: Headers;
  body: AsyncIterable<Uint8Array>;
}

/**
 * Sends a request and passes a 2xx response to `readResponse`. A connection that fails during `readResponse`
 * is retried, so it must be able to start over. Errors that it throws itself are not retried.
 */
export function sendRequest<T>(
  url: URL | string,
  options: RequestOptions,
  readResponse: (response: HttpResponse) => Promise<T>,
): Promise<T> {
  const getRetryDelayMs = (error: unknown) => (isHttpError(error) ? getDelayMs(error, options) : undefined);
  return runWithRetries({ ...options, getRetryDelayMs }, (attempt) =>
    sendAttempt(new URL(url), options, attempt, readResponse),
  );
}

/** Sends a request whose response is small enough to parse at once. */
export function requestJson(url: URL | string, options: RequestOptions): Promise<unknown> {
  return sendRequest(url, options, async ({ body }) => {
    const text = await readText(body);
    try {
      return JSON.parse(text);
    } catch {
      throw createInvalidJsonError(options.service);
    }
  });
}

export function parseResponse<T>(service: string, schema: z.ZodType<T>, response: unknown): T {
  const parsed = schema.safeParse(response);
  if (parsed.success) return parsed.data;
  throw createSchemaError(service);
}

export function createSchemaError(service: string): FieldtrailError {
  const message = `A response of ${service} did not match the documented schema. Nothing from it was stored. Try again later.`;
  return new FieldtrailError("source", message);
}

export function createInvalidJsonError(service: string): FieldtrailError {
  const message = `${service} responded with something other than JSON, such as a maintenance or sign-in page. Check the address and any proxy, then try again.`;
  return new FieldtrailError("source", message);
}

async function sendAttempt<T>(
  url: URL,
  { service, headers, json, form, afterAttempt }: RequestOptions,
  { signal, resetTimeout }: Attempt,
  readResponse: (response: HttpResponse) => Promise<T>,
): Promise<T> {
  const throwConnectionError = (error: unknown): never => {
    const code = ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code ?? "no response";
    throw new ConnectionError(`Could not reach ${service} at ${url.host} (${code}).`, { cause: error });
  };
  async function* readBody({ body }: Response): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
        resetTimeout();
        yield chunk;
      }
    } catch (error) {
      throwConnectionError(error);
    }
  }
  let response: Response | undefined;
  try {
    response = await fetch(url, {
      method: json === undefined && form === undefined ? "GET" : "POST",
      headers: {
        accept: "application/json",
        ...(json !== undefined && { "content-type": "application/json" }),
        ...headers,
      },
      body: json === undefined ? form : JSON.stringify(json),
      redirect: "manual",
      cache: "no-store",
      signal,
    }).catch(throwConnectionError);
    resetTimeout();
    if (!response.ok) throw new HttpError(service, response, await readText(readBody(response)));
    return await readResponse({ headers: response.headers, body: readBody(response) });
  } finally {
    afterAttempt?.(response?.headers);
  }
}

function describeStatus(service: string, status: number): string {
  if (status < 400)
    return `${service} responded with a redirect (${status}), which credentials never follow. Check the address.`;
  if (status === 408) return `${service} timed out while receiving a request (408). Try again later.`;
  if (status === 429) return `${service} is limiting requests (429). Try again later.`;
  if (status >= 500) return `${service} is unavailable (${status}). Try again later.`;
  return `${service} rejected a request (${status}). Check the source's settings and permissions.`;
}

function getDelayMs(error: HttpError, { getStatusDelayMs }: RequestOptions): number | undefined {
  const isTransient = error.status === 408 || error.status === 429 || error.status >= 500;
  const delayMs = getStatusDelayMs?.(error) ?? (isTransient && 0);
  return delayMs === false ? undefined : Math.max(delayMs, error.retryAfterMs ?? 0);
}
