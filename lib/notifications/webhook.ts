import { FieldtrailError } from "#lib/errors.ts";

const TIMEOUT_MS = 5000;

/** Slack parses these three characters as markup, which would let a value mention a channel. */
export function escapeSlackText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Posts the JSON `body`, and follows no redirect. The URL is a secret, so an error names only the status. */
export async function postJson(
  url: string,
  body: string,
  headers: Record<string, string> = {},
): Promise<void> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body,
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new FieldtrailError("source", "The webhook could not be reached.");
  });
  await response.body?.cancel();
  const { ok, status } = response;
  if (!ok)
    throw Object.assign(new FieldtrailError("source", `The webhook responded with status ${status}.`), {
      status,
    });
}

/** Posts `body` with the signature headers of the Standard Webhooks specification. */
export async function postSignedJson(
  { url, secret }: { url: string; secret: string },
  messageId: string,
  body: string,
): Promise<void> {
  const { Webhook } = await import("standardwebhooks");
  const sentAt = new Date();
  await postJson(url, body, {
    "webhook-id": messageId,
    "webhook-timestamp": `${Math.floor(sentAt.getTime() / 1000)}`,
    "webhook-signature": new Webhook(secret).sign(messageId, sentAt, body),
  });
}
