import { once } from "node:events";
import { request as sendRequest } from "node:http";
import { createServer } from "node:https";
import { createCertificate } from "#test/certificate.ts";

/** Reported in X-Forwarded-For, to tell the client from the proxy. Reserved for documentation by RFC 5737. */
export const CLIENT_ADDRESS = "192.0.2.7";

/** Starts a TLS-terminating reverse proxy on loopback. Set `target` to the dashboard's URL. */
export async function startTlsProxy() {
  const server = createServer(createCertificate(), (request, response) => {
    const headers = {
      ...request.headers,
      host: new URL(proxy.target).host,
      "x-forwarded-for": CLIENT_ADDRESS,
    };
    const upstream = sendRequest(proxy.target + request.url, { method: request.method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(upstream.on("error", () => response.destroy()));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const proxy = {
    url: `https://127.0.0.1:${server.address().port}`,
    target: "",
    stop: () => server.close().closeAllConnections(),
  };
  return proxy;
}
