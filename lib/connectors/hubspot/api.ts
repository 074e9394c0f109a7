/** The HubSpot API client: authorization, rate limiting and status handling. */
import type { z } from "zod";
import { type HttpError, isHttpError, parseResponse, requestJson } from "#lib/connectors/http.ts";
import type { RequestContext } from "#lib/connectors/retry.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { Account } from "./account.ts";
import type { RateLimiter } from "./rate-limiter.ts";
import { RETRY_DELAYS_MS } from "./retry-delays.ts";

export const API_VERSION = "2026-09";
const NUMBERED_VERSIONS = { objects: "v3", properties: "v3", associations: "v4" };

/** A 429 is not caused by the request itself, so it gets several rounds of retries. */
const MAX_RATE_LIMIT_ROUNDS = 3;

export interface RequestParameters {
  query?: Readonly<Record<string, string | number | boolean | undefined>>;
  json?: unknown;
  /** For a best-effort request that has a fallback. */
  failFast?: boolean;
}

export function createMigrationError({ unavailableUntil }: Account): FieldtrailError {
  const when = unavailableUntil > Date.now() ? `after ${new Date(unavailableUntil).toISOString()}` : "later";
  return new FieldtrailError(
    "source",
    `HubSpot is moving the account to another data center (477). Sync again ${when}.`,
  );
}

const isDailyLimitError = (error: HttpError): boolean =>
  error.status === 429 && /"policyName":\s*"DAILY"/.test(error.body);

export class HubspotApi {
  private readonly account: Account;
  private readonly context: RequestContext;
  readonly signal: AbortSignal;

  constructor(account: Account, { signal, failFast, reportRetry }: RequestContext) {
    this.account = account;
    this.context = { signal, failFast, reportRetry };
    this.signal = signal;
  }

  /** Requests a CRM route under its date-versioned path. An `engagements` route falls back to its numbered path. */
  async requestCrm<T>(
    family: keyof typeof NUMBERED_VERSIONS,
    route: string,
    schema: z.ZodType<T>,
    parameters: RequestParameters = {},
  ): Promise<T> {
    const { engagementRoutes } = this.account;
    const key = `${family}/${route}`;
    const routeState = engagementRoutes.get(key);
    if (isHttpError(routeState)) throw routeState;
    if (!routeState) {
      try {
        return await this.requestPath(`/crm/${family}/${API_VERSION}/${route}`, schema, parameters);
      } catch (error) {
        if (!route.split("/").includes("engagements") || !isHttpError(error, 400, 404, 410)) throw error;
      }
    }
    try {
      const response = await this.requestPath(`/crm/${NUMBERED_VERSIONS[family]}/${key}`, schema, parameters);
      engagementRoutes.set(key, "numbered");
      return response;
    } catch (error) {
      if (isHttpError(error, 410)) engagementRoutes.set(key, error);
      throw error;
    }
  }

  async requestPath<T>(
    path: string,
    schema: z.ZodType<T>,
    { query = {}, json, failFast = this.context.failFast }: RequestParameters = {},
  ): Promise<T> {
    const url = new URL(path, this.account.baseUrl);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    const { credentials } = this.account;
    let rejectedToken: string | undefined;
    for (let round = 1; ; round++) {
      const token = await credentials.getAccessToken(this.context, rejectedToken);
      try {
        return parseResponse("HubSpot", schema, await this.sendRequest(url, token, { json, failFast }));
      } catch (error) {
        if (!isHttpError(error)) throw error;
        const mayRepeat = error.status === 429 && !isDailyLimitError(error) && round < MAX_RATE_LIMIT_ROUNDS;
        if (error.status === 401 && credentials.canRefresh && !rejectedToken) rejectedToken = token;
        else if (!mayRepeat) throw this.toUserError(error);
      }
    }
  }

  private async sendRequest(
    url: URL,
    token: string,
    options: Omit<RequestParameters, "query">,
  ): Promise<unknown> {
    const { signal, account } = this;
    const limiter = url.pathname.endsWith("/search") ? account.searchLimiter : account.requestLimiter;
    let release: (() => void) | undefined;
    try {
      return await requestJson(url, {
        ...this.context,
        ...options,
        service: "HubSpot",
        headers: { authorization: `Bearer ${token}` },
        async beforeAttempt() {
          release = await limiter.acquireSlot(signal);
        },
        afterAttempt(headers) {
          release?.();
          release = undefined;
          if (headers && limiter === account.requestLimiter) applyRateLimitHeaders(limiter, headers);
        },
        getStatusDelayMs(error) {
          if (error.status === 423) return RETRY_DELAYS_MS.locked;
          if (error.status === 477) return error.headers.has("retry-after") && 0;
          if (error.status !== 429) return undefined;
          if (isDailyLimitError(error)) return false;
          limiter.pauseRequests(getPauseMs(error, limiter));
          return 0;
        },
      });
    } finally {
      release?.();
    }
  }

  private toUserError(error: HttpError): FieldtrailError {
    const createError = (message: string): FieldtrailError => new FieldtrailError("source", message);
    if (error.status === 401)
      return createError(
        "HubSpot rejected the token (401). Check that it is still active, or replace it in the source's settings.",
      );
    if (isDailyLimitError(error))
      return createError(
        "The HubSpot account reached its daily request limit (429). Sync again after midnight in the account's time zone; the sync resumes from its last checkpoint.",
      );
    if (error.status !== 477) return error;
    this.account.unavailableUntil = Date.now() + Math.min(86_400_000, error.retryAfterMs ?? 0);
    return createMigrationError(this.account);
  }
}

function applyRateLimitHeaders(limiter: RateLimiter, headers: Headers): void {
  const max = Number(headers.get("x-hubspot-ratelimit-max"));
  const windowMs = Number(headers.get("x-hubspot-ratelimit-interval-milliseconds"));
  if (max >= 1) limiter.max = max;
  if (windowMs >= 1) limiter.windowMs = windowMs;
}

/**
 * Returns one window of the exceeded policy, or Retry-After if that is shorter. A longer Retry-After delays
 * only the rejected request.
 */
function getPauseMs({ retryAfterMs = Infinity, body }: HttpError, limiter: RateLimiter): number {
  const windowMs = /"policyName":\s*"SECONDLY"/.test(body) ? RETRY_DELAYS_MS.search : limiter.windowMs;
  return Math.min(retryAfterMs, windowMs);
}
