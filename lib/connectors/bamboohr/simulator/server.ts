/** A loopback HTTP server with the BambooHR endpoints that the connector uses, and fault injection. */
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { SimulatedAccount } from "./account.ts";
import * as responses from "./responses.ts";

export interface RecordedRequest {
  method: string;
  url: URL;
  headers: IncomingMessage["headers"];
  body: string;
}

export interface BamboohrSimulator extends responses.KeyAccess {
  readonly url: string;
  /** The only accepted API key. */
  key: string;
  forbidden: Set<string>;
  readonly requests: RecordedRequest[];
  /**
   * Called before each request is routed. It may mutate the account or return a replacement response. A body
   * iterator that throws drops the connection.
   */
  intercept?(
    request: RecordedRequest,
    getDefaultResponse: () => responses.SimulatedResponse,
  ): responses.SimulatedResponse | undefined;
  close(): Promise<void>;
}

export async function startBamboohrSimulator(account: SimulatedAccount): Promise<BamboohrSimulator> {
  const server = createServer(async (incoming, outgoing) => {
    try {
      const { method = "GET", headers } = incoming;
      const request = {
        method,
        headers,
        url: new URL(incoming.url ?? "/", simulator.url),
        body: await text(incoming),
      };
      simulator.requests.push(request);
      const getDefaultResponse = (): responses.SimulatedResponse => routeRequest(simulator, request);
      const response = simulator.intercept?.(request, getDefaultResponse) ?? getDefaultResponse();
      outgoing.writeHead(response.status, { "content-type": "application/json", ...response.headers });
      await pipeline(yieldBetweenChunks(response.body ?? []), outgoing);
    } catch {
      outgoing.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const simulator: BamboohrSimulator = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    key: randomBytes(20).toString("hex"),
    account,
    forbidden: new Set(),
    unrequestedFields: [],
    maxCells: Infinity,
    requests: [],
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
  return simulator;
}

/**
 * Yields to the event loop between chunks: a fast client applies no backpressure, so a long response would
 * block this process.
 */
async function* yieldBetweenChunks(chunks: Iterable<string>): AsyncGenerator<string> {
  for (const chunk of chunks) yield await nextTurn(chunk);
}

function routeRequest(
  simulator: BamboohrSimulator,
  { method, url, headers, body }: RecordedRequest,
): responses.SimulatedResponse {
  const [user] = Buffer.from(headers.authorization?.replace(/^Basic /, "") ?? "", "base64")
    .toString()
    .split(":");
  if (user !== simulator.key) return { status: 401 };
  const endpoint = `${method} ${url.pathname}`;
  if (endpoint === "GET /api/v1_2/datasets/employee/fields")
    return responses.getDatasetFields(simulator, url.searchParams);
  if (endpoint === "POST /api/v2/datasets/employee/data")
    return responses.getDatasetPage(simulator, JSON.parse(body));
  const acceptsJson = headers.accept === "application/json";
  if (endpoint === "POST /api/v1/reports/custom") {
    if (headers["content-type"] !== "application/json") return { status: 400 };
    const formatted = acceptsJson || url.searchParams.get("format")?.toLowerCase() === "json";
    return formatted ? responses.getCustomReport(simulator, JSON.parse(body)) : { status: 404 };
  }
  if (!acceptsJson)
    return { status: 200, headers: { "content-type": "text/xml" }, body: ['<?xml version="1.0"?><xml/>'] };
  if (endpoint === "GET /api/v1/meta/fields") return responses.getMetaFields(simulator);
  if (endpoint === "GET /api/v1/meta/tables") return responses.getMetaTables(simulator);
  const table = /^GET \/api\/v1\/employees\/all\/tables\/([^/]+)$/.exec(endpoint)?.[1];
  return table ? responses.getTableRows(simulator, decodeURIComponent(table)) : { status: 404 };
}
