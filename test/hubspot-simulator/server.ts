/** A loopback HTTP server for a simulated HubSpot account, with authorization and rate limits. */
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import {
  createErrorResponse,
  Portal,
  type RecordedRequest,
  ResponseError,
  type SimulatedResponse,
  type SimulatorBehavior,
} from "./portal.ts";
import { routeRequest } from "./routes.ts";

export const OAUTH_APP = { clientId: "app", clientSecret: "app-secret", refreshToken: "refresh-0" };

export class HubspotSimulator extends Portal {
  url = "";
  /** Response counts by status. */
  readonly statusCounts: Record<number, number> = {};
  /** The number of token grants. Each rotates both the access token and the refresh token. */
  grantCount = 0;
  private requestCount = 0;
  private readonly arrivals = { requests: [] as number[], searches: [] as number[] };
  private readonly server = createServer(async (request, response) => {
    const {
      status = 200,
      headers,
      body,
    } = await this.handleRequest(request).catch((): SimulatedResponse => ({ status: 500 }));
    if (this.behavior.latencyMs > 0) await sleep(this.behavior.latencyMs);
    this.statusCounts[status] = (this.statusCounts[status] ?? 0) + 1;
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });

  static async start(behavior: Partial<SimulatorBehavior> = {}): Promise<HubspotSimulator> {
    const simulator = new HubspotSimulator(behavior);
    simulator.server.keepAliveTimeout = 60_000;
    await once(simulator.server.listen(0, "127.0.0.1"), "listening");
    simulator.url = `http://127.0.0.1:${(simulator.server.address() as AddressInfo).port}`;
    return simulator;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async handleRequest(incoming: IncomingMessage): Promise<SimulatedResponse> {
    const request = await parseRequest(incoming);
    const { behavior } = this;
    const intercepted = await behavior.intercept?.(request);
    if (intercepted) return intercepted;
    if (request.path === "/oauth/2026-09/token")
      return this.grantToken(request.body as Record<string, string>);
    if (incoming.headers.authorization !== `Bearer ${behavior.token}`)
      return createErrorResponse(401, "INVALID_AUTHENTICATION");

    const isSearch = request.path.endsWith("/search");
    const { max, windowMs } = isSearch ? behavior.searchLimit : behavior.limit;
    const headers: SimulatedResponse["headers"] = isSearch
      ? {}
      : {
          "x-hubspot-ratelimit-max": String(max),
          "x-hubspot-ratelimit-interval-milliseconds": String(windowMs),
        };
    const arrivals = isSearch ? this.arrivals.searches : this.arrivals.requests;
    const now = performance.now();
    while ((arrivals[0] ?? Infinity) <= now - windowMs) arrivals.shift();
    if (arrivals.length >= max) {
      const policyName = isSearch ? "SECONDLY" : "TEN_SECONDLY_ROLLING";
      return { ...createErrorResponse(429, "RATE_LIMITS", { errorType: "RATE_LIMIT", policyName }), headers };
    }
    arrivals.push(now);

    try {
      const response = routeRequest(this, request, ++this.requestCount);
      behavior.modifyResponse?.(request, response);
      return { ...response, headers };
    } catch (error) {
      if (error instanceof ResponseError) return { ...error.response, headers };
      throw error;
    }
  }

  private grantToken(form: Record<string, string>): SimulatedResponse {
    const isApp = form.client_id === OAUTH_APP.clientId && form.client_secret === OAUTH_APP.clientSecret;
    if (!isApp || form.refresh_token !== `refresh-${this.grantCount}`)
      return createErrorResponse(400, "BAD_REFRESH_TOKEN");
    this.behavior.token = `access-${++this.grantCount}`;
    const refresh_token = `refresh-${this.grantCount}`;
    return {
      body: { access_token: this.behavior.token, refresh_token, token_type: "bearer", expires_in: 1800 },
    };
  }
}

async function parseRequest(incoming: IncomingMessage): Promise<RecordedRequest> {
  const sent = await text(incoming);
  const { pathname: path, searchParams: query } = new URL(incoming.url ?? "", "http://simulator");
  const isJson = incoming.headers["content-type"]?.includes("json");
  const body = isJson ? JSON.parse(sent) : Object.fromEntries(new URLSearchParams(sent));
  return { method: incoming.method ?? "GET", path, query, body };
}
