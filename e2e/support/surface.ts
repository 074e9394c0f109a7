/**
 * Reads all routes and server actions from the build manifests, so that new ones are tested automatically.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");
const readManifest = (file) => JSON.parse(readFileSync(join(root, ".next", file), "utf8"));

/**
 * Returns entries such as `{ pattern: "/c/[name]", page: true }`. Excludes catch-all and internal routes,
 * which only respond with 404.
 */
export function listRoutes() {
  const found = Object.entries(readManifest("app-path-routes-manifest.json"))
    .filter(([file, pattern]) => !file.includes("/@") && !/^\/_|\[\.\.\.|\.(svg|png|ico)$/.test(pattern))
    .map(([file, pattern]) => ({ pattern, page: file.endsWith("/page") }));
  if (found.length === 0) throw new Error("The build's manifest lists no routes.");
  return found;
}

/**
 * Returns entries such as `{ id, name: "syncSource", pattern: "/admin" }`, where `pattern` is a page that can
 * call the action.
 */
export function listActions() {
  const patterns = readManifest("app-path-routes-manifest.json");
  return Object.entries(readManifest("server/server-reference-manifest.json").node).map(([id, action]) => ({
    id,
    name: action.exportedName,
    pattern: Object.keys(action.workers)
      .map((file) => patterns[file.replace(/^app/, "")])
      .find((pattern) => !pattern.includes("...")),
  }));
}

/** Substitutes `samples` for the parameters of `pattern`. Throws if a parameter has no sample. */
export function fillRoutePattern(pattern, samples) {
  return pattern.replace(/\[(\w+)\]/g, (_, name) => {
    if (!(name in samples)) throw new Error(`No sample value for the parameter [${name}] of ${pattern}.`);
    return encodeURIComponent(samples[name]);
  });
}

/** Creates an HTTP client that sends the cookie of `user`, if given, and does not follow redirects. */
export function createClient({ url }, user) {
  return async (path, { headers = {}, ...init } = {}) => {
    const response = await fetch(url + path, {
      ...init,
      redirect: "manual",
      headers: { origin: url, ...(user && { cookie: user.header }), ...headers },
    });
    const bytes = Buffer.from(
      await response.arrayBuffer().catch(() => {
        throw new Error(`The response to ${path} was truncated.`);
      }),
    );
    return { status: response.status, headers: response.headers, bytes, text: bytes.toString() };
  };
}

/** Returns the keys of the export registry. It is read as text, because its modules load only inside Next. */
export function listExports() {
  const names = readFileSync(join(root, "app/export/exports.ts"), "utf8").matchAll(
    /^ {2}"?([\w-]+)"?: export/gm,
  );
  const found = [...names].map(([, name]) => name);
  if (!found.includes("directory")) throw new Error("The export registry could not be read.");
  return found;
}
