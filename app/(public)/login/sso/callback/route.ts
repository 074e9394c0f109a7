import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { getClientAddress, setPrivateCookie, setSessionCookie } from "#app/_server/sign-in.ts";
import { toLocalPath } from "#lib/auth/request.ts";
import { finishSingleSignOn, SSO_COOKIE, SSO_TIMEOUT_MS } from "#lib/auth/single-sign-on.ts";
import { getServedApp } from "#lib/server/served-app.ts";

export async function GET(request: Request): Promise<Response> {
  const flow = (await cookies()).get(SSO_COOKIE)?.value;
  if (!flow) redirect("/login?sso=failed");
  await setPrivateCookie(SSO_COOKIE, "", 0);
  const { search } = new URL(request.url);
  const result = await finishSingleSignOn(getServedApp(), {
    search,
    flow,
    address: await getClientAddress(),
  });
  if ("failure" in result) redirect(`/login?sso=${result.failure}`);
  if ("flow" in result) {
    await setPrivateCookie(SSO_COOKIE, result.flow, SSO_TIMEOUT_MS);
    redirect(result.url);
  }
  await setSessionCookie(result.token);
  redirect(toLocalPath(result.next));
}
