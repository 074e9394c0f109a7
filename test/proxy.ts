import { EventEmitter, once } from "node:events";
import { createServer, request as send } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { buffer } from "node:stream/consumers";

/**
 * A loopback proxy for ClickHouse. `intercept` receives each request, may change its `url` and `headers`, and
 * returns "drop" (disconnect immediately), "drop-after" (disconnect after the server responds), "hang", `{
 * status, text }` or undefined. `events` emits "response" with each upstream status.
 */
export async function startProxy(target, tls = undefined) {
  const proxy = { url: "", intercept: (_) => undefined, events: new EventEmitter(), stop };

  async function handleRequest(incoming, response) {
    const body = await buffer(incoming);
    const url = new URL(incoming.url, target);
    const fields = body.toString().matchAll(/name="(?:param_)?(\w+)"\r\n\r\n(.*?)\r\n--/gs);
    const { query = url.searchParams.get("query"), ...params } = Object.fromEntries(
      [...fields].map(([, ...pair]) => pair),
    );
    const request = { url, headers: incoming.headers, sql: query ?? "", params };
    const action = await proxy.intercept(request);
    if (action === "hang") return;
    if (action === "drop") return incoming.socket.destroy();
    if (action?.status) return response.writeHead(action.status).end(action.text);
    const { method } = incoming;
    const [upstream] = await once(
      send(url, { method, headers: request.headers, agent: false }).end(body),
      "response",
    );
    const result = await buffer(upstream);
    proxy.events.emit("response", upstream.statusCode);
    if (action === "drop-after") return incoming.socket.destroy();
    response.writeHead(upstream.statusCode, upstream.headers).end(result);
  }

  const listener = (incoming, response) =>
    handleRequest(incoming, response).catch(() => incoming.socket.destroy());
  const server = (tls ? createTlsServer(tls, listener) : createServer(listener)).listen(0, "127.0.0.1");
  await once(server, "listening");
  proxy.url = `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`;
  return proxy;

  function stop() {
    server.close();
    server.closeAllConnections();
  }
}
