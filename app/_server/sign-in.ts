import { cookies, headers } from "next/headers";
import { ADDRESS_HEADER } from "#lib/auth/request.ts";
import { SESSION_COOKIE, SESSION_TTL_MS } from "#lib/auth/sessions.ts";

/** Sets an HttpOnly, SameSite cookie. */
export async function setPrivateCookie(name: string, value: string, maxAgeMs: number): Promise<void> {
  const secure = (await headers()).get("x-forwarded-proto") === "https";
  // Lax rather than Strict, so that navigations from an email or the identity provider include the cookie.
  (await cookies()).set(name, value, { httpOnly: true, sameSite: "lax", secure, maxAge: maxAgeMs / 1000 });
}

export function setSessionCookie(token: string): Promise<void> {
  return setPrivateCookie(SESSION_COOKIE, token, SESSION_TTL_MS);
}

export async function getClientAddress(): Promise<string> {
  return (await headers()).get(ADDRESS_HEADER) ?? "";
}
