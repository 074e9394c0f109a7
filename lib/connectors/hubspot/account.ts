import { hash } from "node:crypto";
import type { ConnectionContext } from "#lib/connectors/connector.ts";
import type { HttpError } from "#lib/connectors/http.ts";
import type { HubspotConfig } from "./config.ts";
import { Credentials } from "./credentials.ts";
import { RateLimiter } from "./rate-limiter.ts";
import { RETRY_DELAYS_MS } from "./retry-delays.ts";

/** The state that all requests of one source share. */
export interface Account {
  baseUrl: string;
  credentials: Credentials;
  requestLimiter: RateLimiter;
  searchLimiter: RateLimiter;
  /** The `engagements` routes that only a numbered API serves, or the error of a route that none serves. */
  engagementRoutes: Map<string, "numbered" | HttpError>;
  /** After status 477, no poll is sent until this system time. */
  unavailableUntil: number;
}

/** Creates accounts that share the rate limiters of their host and app. */
export class AccountFactory {
  private readonly searchLimitersByHost = new Map<string, RateLimiter>();
  private readonly requestLimitersByApp = new Map<string, RateLimiter>();

  createAccount(
    { baseUrl, searchRate }: Pick<HubspotConfig, "baseUrl" | "searchRate">,
    { secrets, saveSecrets }: Pick<ConnectionContext, "secrets" | "saveSecrets">,
  ): Account {
    // A token does not identify its account, and the search limit applies to all apps of an account, so all
    // sources on one host share this limiter.
    const searchLimiter = this.searchLimitersByHost.getOrInsertComputed(
      baseUrl,
      () => new RateLimiter(searchRate, RETRY_DELAYS_MS.search),
    );
    searchLimiter.max = searchRate;
    // The smallest plan's limit applies until a response header reports the actual limit.
    const requestLimiter = this.requestLimitersByApp.getOrInsertComputed(
      hash("sha256", `${baseUrl} ${secrets.token ?? secrets.clientId}`),
      () => new RateLimiter(100, 10_000),
    );
    return {
      baseUrl,
      credentials: new Credentials(baseUrl, secrets, saveSecrets),
      requestLimiter,
      searchLimiter,
      engagementRoutes: new Map(),
      unavailableUntil: 0,
    };
  }
}
