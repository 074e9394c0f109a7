/** A loopback server for the token endpoint and `users/delta`, written from Microsoft Graph's documentation. */
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const ENTRA_APP = {
  tenantId: "11111111-2222-4333-8444-555555555555",
  clientId: "aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee",
  clientSecret: "client~SECRET",
};

const createError = (status, code) => ({ status, body: { error: { code, message: code } } });

export class EntraSimulator {
  /** Properties by user id. `manager` is a user id. */
  users = new Map();
  pageSize = 2;
  hasPermission = true;
  /** Delta tokens from before this index in `changeLog` have expired. */
  oldestValidIndex = 0;
  accessToken = "token-0";
  requests = [];
  /** May return a replacement response. */
  intercept = undefined;
  #changeLog = [];
  #tokenCount = 0;
  /** The remaining entries of each round in progress, by skip token. */
  #rounds = [];
  #server = createServer(async (request, response) => {
    const url = new URL(request.url, this.url);
    const form = new URLSearchParams(await text(request));
    this.requests.push(url);
    const {
      status = 200,
      headers,
      body,
    } = this.intercept?.(url) ?? this.#routeRequest(url, request.headers, form);
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });

  static async start() {
    const simulator = new EntraSimulator();
    await once(simulator.#server.listen(0, "127.0.0.1"), "listening");
    simulator.url = `http://127.0.0.1:${simulator.#server.address().port}`;
    return simulator;
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  /** Creates or updates a user. A `null` value clears the property. */
  setUser(id, properties) {
    const previousManager = this.users.get(id)?.manager;
    this.users.set(id, { ...this.users.get(id), ...properties });
    const { manager, ...rest } = properties;
    this.#changeLog.push({ id, ...rest });
    // A relationship changes in entries of its own, in no documented order.
    if (manager) this.#changeLog.push({ id, "manager@delta": [{ id: manager }] });
    if (manager !== undefined && previousManager)
      this.#changeLog.push({
        id,
        "manager@delta": [{ id: previousManager, "@removed": { reason: "deleted" } }],
      });
  }

  deleteUser(id) {
    this.users.delete(id);
    this.#changeLog.push({ id, "@removed": { reason: "changed" } });
  }

  #routeRequest({ pathname, searchParams }, headers, form) {
    if (pathname === `/${ENTRA_APP.tenantId}/oauth2/v2.0/token`) return this.#grantToken(form);
    if (pathname !== "/v1.0/users/delta")
      return { status: 400, body: { error_description: "AADSTS90002: not found" } };
    if (headers.authorization !== `Bearer ${this.accessToken}`)
      return createError(401, "InvalidAuthenticationToken");
    if (!this.hasPermission) return createError(403, "Authorization_RequestDenied");
    if (searchParams.has("$skiptoken")) return this.#getPage(this.#rounds[searchParams.get("$skiptoken")]);

    const [logIndex, select] = searchParams.get("$deltatoken")?.split(":") ?? [
      undefined,
      searchParams.get("$select"),
    ];
    if (Number(logIndex) < this.oldestValidIndex) return createError(400, "syncStateNotFound");
    const listUsers = () =>
      [...this.users].map(([id, { manager, ...properties }]) => ({
        id,
        ...Object.fromEntries(Object.entries(properties).filter(([, value]) => value !== null)),
        ...(manager && { "manager@delta": [{ "@odata.type": "#microsoft.graph.user", id: manager }] }),
      }));
    const isSelected = ([key]) => key === "@removed" || select.split(",").includes(key.replace("@delta", ""));
    const entries = (logIndex ? this.#changeLog.slice(logIndex) : listUsers()).map((entry) =>
      Object.fromEntries(Object.entries(entry).filter(isSelected)),
    );
    return this.#getPage({ entries, deltaToken: `${this.#changeLog.length}:${select}` });
  }

  #getPage({ entries, deltaToken }) {
    const baseLink = `${this.url}/v1.0/users/delta`;
    const link =
      entries.length < this.pageSize
        ? { "@odata.deltaLink": `${baseLink}?$deltatoken=${deltaToken}` }
        : {
            "@odata.nextLink": `${baseLink}?$skiptoken=${this.#rounds.push({ entries: entries.slice(this.pageSize), deltaToken }) - 1}`,
          };
    return { body: { value: entries.slice(0, this.pageSize), ...link } };
  }

  #grantToken(form) {
    const isValid =
      form.get("grant_type") === "client_credentials" &&
      form.get("scope").endsWith("/.default") &&
      form.get("client_id") === ENTRA_APP.clientId &&
      form.get("client_secret") === ENTRA_APP.clientSecret;
    if (!isValid)
      return { status: 401, body: { error: "invalid_client", error_description: "AADSTS7000215: invalid" } };
    this.accessToken = `token-${++this.#tokenCount}`;
    return { body: { token_type: "Bearer", expires_in: 3599, access_token: this.accessToken } };
  }
}
