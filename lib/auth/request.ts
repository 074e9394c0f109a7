/** Trusted properties of a request, received directly or through proxies. */
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Settings } from "#lib/settings.ts";

/** Set by `authorizeRequest` on every request. */
export const ADDRESS_HEADER = "x-fieldtrail-address";
export const PATH_HEADER = "x-fieldtrail-path";

function splitHeader(header: string | string[] | undefined): string[] {
  return header ? `${header}`.split(",").map((value) => value.trim()) : [];
}

export function getRequestPath({ url = "/" }: IncomingMessage): string {
  return url.split("?", 1)[0] ?? "";
}

export function parseBearerToken(authorization?: string | null): string | undefined {
  return /^Bearer +(.+)$/i.exec(authorization ?? "")?.[1];
}

/** Any HTTPS indicator is trusted: a client that forges one only makes its own cookie stricter. */
export function isHttps({ url }: Settings, headers: IncomingHttpHeaders): boolean {
  return [url, headers.origin, splitHeader(headers["x-forwarded-proto"])[0]].some((indicator) =>
    indicator?.startsWith("https"),
  );
}

/** A cross-site page can set neither Host nor X-Forwarded-Host, so Origin is compared with both. */
export function isSameOrigin({ url }: Settings, headers: IncomingHttpHeaders): boolean {
  const origin = URL.parse(headers.origin ?? "");
  if (!origin?.host) return false;
  if (url && origin.host === new URL(url).host) return origin.origin === url;
  return [headers.host, splitHeader(headers["x-forwarded-host"])[0]].includes(origin.host);
}

/** Each proxy appends its peer's address. Entries before those of the trusted proxies are client-controlled. */
export function getClientAddress({ proxies }: Settings, { headers, socket }: IncomingMessage): string {
  const hops = [...splitHeader(headers["x-forwarded-for"]), socket.remoteAddress ?? ""];
  return (hops.at(-1 - proxies) ?? hops.at(-1) ?? "").slice(0, 45);
}

/** Returns `next` if it is a path on this site, otherwise "/". */
export function toLocalPath(next: unknown): string {
  const base = "http://local.invalid";
  const url = typeof next === "string" ? URL.parse(next, base) : null;
  return url?.origin === base && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}
