import { redirect } from "next/navigation";
import { setPrivateCookie } from "#app/_server/sign-in.ts";
import { toLocalPath } from "#lib/auth/request.ts";
import { beginSingleSignOn, SSO_COOKIE, SSO_TIMEOUT_MS } from "#lib/auth/single-sign-on.ts";
import { getServedApp } from "#lib/server/served-app.ts";

export async function GET(request: Request): Promise<Response> {
  const query = new URL(request.url).searchParams;
  const flowOptions = { next: toLocalPath(query.get("next")), invitation: query.get("invitation") ?? "" };
  const result = await beginSingleSignOn(getServedApp(), flowOptions);
  if ("failure" in result) redirect(`/login?sso=${result.failure}`);
  await setPrivateCookie(SSO_COOKIE, result.flow, SSO_TIMEOUT_MS);
  redirect(result.url);
}
