import { open } from "node:fs/promises";
import { MIMEType } from "node:util";
import type { ConnectionContext, Connector, Secrets } from "#lib/connectors/connector.ts";
import type { FileOptions } from "#lib/connectors/files/index.ts";
import { isHttpError, sendRequest } from "#lib/connectors/http.ts";
import { isLoopbackHost } from "#lib/connectors/loopback.ts";
import { assertFileSize, createSnapshotConnector, type SpoolFile } from "#lib/connectors/source-files.ts";
import { FieldtrailError } from "#lib/errors.ts";

const MAX_REDIRECTS = 5;

/** A report service builds the whole report before it sends the first byte. */
const TIMEOUT_FACTOR = 2;

export function createUrlConnector<Config extends FileOptions>(): Connector<Config, Config> {
  return createSnapshotConnector("url", async (_config, context, file) => {
    context.reportProgress?.({ label: "Downloading the report" });
    const { name, encoding } = await downloadReport(new URL(context.secrets.url as string), file, context);
    return { name, options: { encoding } };
  });
}

function buildAuthorization({ token, username, password }: Secrets): string | undefined {
  if (token) return `Bearer ${token}`;
  return username && `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
}

/** Downloads `startUrl` to `file`, and returns a name for messages. The name never contains the URL's path. */
async function downloadReport(
  startUrl: URL,
  file: SpoolFile,
  { secrets, signal, failFast, reportRetry }: ConnectionContext,
): Promise<{ name: string; encoding?: string }> {
  const service = startUrl.host;
  const name = `The report from ${service}`;
  const authorization = buildAuthorization(secrets);
  if (authorization && startUrl.protocol === "http:" && !isLoopbackHost(startUrl.hostname))
    throw new FieldtrailError(
      "input",
      `Credentials are not sent unencrypted. Use an https:// URL for ${service}.`,
    );
  const headers = { accept: "*/*", ...(authorization && { authorization }) };
  const options = { service, signal, failFast, reportRetry, headers, timeoutFactor: TIMEOUT_FACTOR };

  for (let url = startUrl, redirectCount = 0; ; redirectCount++) {
    try {
      const contentType = await sendRequest(url, options, async (response) => {
        assertFileSize(name, Number(response.headers.get("content-length")));
        if (/\brel="?next\b/i.test(response.headers.get("link") ?? ""))
          throw new FieldtrailError(
            "source",
            `${name} is one page of a longer listing, as its Link header shows. Use a URL that returns all records.`,
          );
        await file.writeChunks(name, response.body);
        return response.headers.get("content-type") ?? "";
      });
      await assertNotWebPage(file, contentType, service);
      return { name, encoding: parseEncoding(contentType) };
    } catch (error) {
      if (!isHttpError(error)) throw error;
      if (error.status === 401 || error.status === 403) {
        const cause = authorization ? "rejected the credentials" : "requires credentials";
        throw new FieldtrailError(
          "source",
          `${service} ${cause} (${error.status}). Check them, and that they may run the report.`,
        );
      }
      if (authorization || error.status >= 400) throw error;
      const target = URL.parse(error.headers.get("location") ?? "", url);
      if (!target || redirectCount === MAX_REDIRECTS || !isSafeRedirect(url, target))
        throw new FieldtrailError(
          "source",
          `${service} responded with a redirect (${error.status}) that loops or is not to an https:// URL. Check the address.`,
        );
      url = target;
    }
  }
}

/** Returns the declared encoding. A file is read as UTF-8 whenever it is valid UTF-8, so that one is omitted. */
function parseEncoding(contentType: string): string | undefined {
  try {
    const { encoding } = new TextDecoder(new MIMEType(contentType).params.get("charset") ?? undefined);
    return encoding.startsWith("utf") ? undefined : encoding;
  } catch {
    // The header is missing, or names no known encoding.
    return undefined;
  }
}

/** Published sheets redirect to another host. Without a certificate, a redirect could reach an internal service. */
function isSafeRedirect(source: URL, target: URL): boolean {
  return (
    !target.username && !target.password && (target.protocol === "https:" || target.origin === source.origin)
  );
}

/** Some services export an HTML table as a spreadsheet. Any other HTML is a sign-in or error page. */
async function assertNotWebPage(file: SpoolFile, contentType: string, service: string): Promise<void> {
  await using handle = await open(file.path);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(4096));
  const start = buffer.toString("utf8", 0, bytesRead).trimStart();
  const isHtml =
    start.startsWith("<") &&
    (/html/i.test(contentType) || /<(!doctype html|html|head|body|form)\b/i.test(start));
  if (!isHtml || /excel|spreadsheet/i.test(contentType)) return;
  throw new FieldtrailError(
    "source",
    `${service} responded with a web page, such as a sign-in page, instead of a report. Nothing was stored. Check the credentials, and that the URL requests CSV, JSON or Excel output.`,
  );
}
