/**
 * Authorizes every request before Next handles it. Next's proxy is not used, because it buffers and truncates
 * uploads and covers only the paths in its matcher.
 */
import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { parseCookie } from "cookie";
import { formatProblem, PROBLEM_CONTENT_TYPE, UNKNOWN_ENDPOINT_DETAIL } from "#lib/api/problem.ts";
import {
  ADDRESS_HEADER,
  getClientAddress,
  getRequestPath,
  isHttps,
  isSameOrigin,
  PATH_HEADER,
} from "#lib/auth/request.ts";
import { findSessionViewer, SESSION_COOKIE } from "#lib/auth/sessions.ts";
import type { AppContext } from "./app-context.ts";

/** Static build files, which contain no data and may be cached. */
const ASSET_PATHS = /^\/(_next\/static\/[\w./~@-]+|[\w-]+\.(svg|png|ico))$/;
/** Other paths that need no session. */
const PUBLIC_PATHS = /^\/(login|login\/sso|login\/sso\/callback|join\/[\w.-]+)$/;

/** Dot segments are excluded, because they could resolve to a page. */
const API_PATHS = /^\/api\/v1(\/(?!(\.|%2e){1,2}(\/|$))[^/\\]+)+$/i;

const SECURITY_HEADERS = {
  "X-Frame-Options": "DENY",
  "X-Content-Type-Options": "nosniff",
  // URLs contain entity ids. With `no-referrer`, browsers would submit same-site forms with `Origin: null`.
  "Referrer-Policy": "same-origin",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Robots-Tag": "noindex",
};

/** Responses that are not compressed: compression slows exports several times and delays preview lines. */
const UNCOMPRESSED_PATHS = /^\/(export\/|admin\/import\/preview)/;

function buildContentSecurityPolicy(isDevelopment: boolean): string {
  const nonce = randomBytes(16).toString("base64");
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${isDevelopment ? " 'unsafe-eval'" : ""}`,
    // Charts and popups are positioned by style attributes, which cannot carry a nonce.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Sets the security headers. Returns true if the request may proceed; otherwise sends the response. */
export function authorizeRequest(
  app: AppContext,
  request: IncomingMessage,
  response: ServerResponse,
  isDevelopment: boolean,
): boolean {
  const { headers, method, url = "/" } = request;
  const path = getRequestPath(request);
  const isRead = method === "GET" || method === "HEAD";
  const https = isHttps(app.settings, headers);
  const policy = buildContentSecurityPolicy(isDevelopment);

  for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.setHeader(name, value);
  response.setHeader("Content-Security-Policy", policy);
  if (https) response.setHeader("Strict-Transport-Security", "max-age=31536000");
  // These overwrite client-supplied headers. Next reads the script nonce from the request's policy header.
  Object.assign(headers, {
    "content-security-policy": policy,
    "x-forwarded-proto": https ? "https" : "http",
    [PATH_HEADER]: path,
    [ADDRESS_HEADER]: getClientAddress(app.settings, request),
  });
  if (isRead && ASSET_PATHS.test(path) && !path.includes("..")) return true;
  response.setHeader("Cache-Control", UNCOMPRESSED_PATHS.test(path) ? "no-store, no-transform" : "no-store");
  // The API ignores cookies and checks its own tokens, so it needs neither a session nor an origin check.
  if (API_PATHS.test(path) && !headers["next-action"]) return true;

  const reject = (status: number, message: string, contentType = "text/plain"): false => {
    response.writeHead(status, { "Content-Type": contentType }).end(message);
    return false;
  };
  // A script would follow the redirect to the sign-in page, and receive status 200.
  if (isRead && path.startsWith("/api/"))
    return reject(404, formatProblem(404, UNKNOWN_ENDPOINT_DETAIL), PROBLEM_CONTENT_TYPE);
  if (!isRead) {
    if (!isSameOrigin(app.settings, headers))
      return reject(403, "This request came from another site. Behind a proxy, set FIELDTRAIL_URL.");
    // Next repeats this check for server actions, but does not know FIELDTRAIL_URL.
    headers["x-forwarded-host"] = new URL(headers.origin as string).host;
  }
  if (PUBLIC_PATHS.test(path) || findSessionViewer(app, parseCookie(headers.cookie ?? "")[SESSION_COOKIE]))
    return true;
  // This header makes Next's client navigate to the sign-in page after a server action.
  if (headers["next-action"]) response.setHeader("X-Action-Redirect", "/login;push");
  if (!isRead) return reject(401, "You are signed out. Sign in, then try again.");
  response.writeHead(307, { Location: buildSignInPath(url) }).end();
  return false;
}

function buildSignInPath(url: string): string {
  const returnPath = url.replace(/[?&]_rsc(=[^&]*)?$/, "");
  return returnPath === "/" ? "/login" : `/login?next=${encodeURIComponent(returnPath)}`;
}
