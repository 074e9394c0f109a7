import { runFieldtrail } from "./process.ts";

export const PASSWORD = "four unrelated words here";

/** Submits the sign-in form as a browser without JavaScript would. */
export async function postSignIn(url, { email, password = PASSWORD, headers = {} }) {
  const html = await (await fetch(`${url}/login`)).text();
  const body = new FormData();
  for (const [, name, value = ""] of html.matchAll(
    /<input type="hidden" name="(.+?)"(?: value="(.*?)")?\/>/g,
  ))
    body.set(name, value.replaceAll("&quot;", '"'));
  body.set("email", email);
  body.set("password", password);
  return fetch(`${url}/login`, {
    method: "POST",
    body,
    headers: { origin: url, ...headers },
    redirect: "manual",
  });
}

/** Adds a user with the `user add` `options` and signs in. Returns the session cookie, also as a header. */
export async function addAndSignIn({ url, dataDir }, email, options) {
  const args = ["user", "add", email, ...options, "--password-stdin"];
  const added = await runFieldtrail(dataDir, args, { stdin: PASSWORD });
  if (added.code !== 0) throw new Error(added.stderr);
  const response = await postSignIn(url, { email });
  const [header] = response.headers.getSetCookie()[0]?.split(";") ?? [];
  if (!header) throw new Error(`Signing in gave ${response.status} and no cookie.`);
  const [name, value] = header.split("=");
  return { email, header, cookie: { name, value, url } };
}
