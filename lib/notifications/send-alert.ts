import { describeExport } from "#lib/audit/export-event.ts";
import { isAccountConfirmed } from "#lib/auth/users.ts";
import { buildExportQuery, formatExportName } from "#lib/views/saved-view.ts";
import { getViewName } from "#lib/views/view-access.ts";
import { type Alert, formatAlertEmail, formatSlackPayload, formatWebhookPayload } from "./alert-message.ts";
import { type AlertTarget, describeDroppedFields, openViewRows } from "./alert-target.ts";
import { sendEmail } from "./email.ts";
import type { AlertServices } from "./services.ts";
import { type Checkpoint, decodeHashes, type Subscription } from "./subscription.ts";
import { postJson, postSignedJson } from "./webhook.ts";

const MAX_INCLUDED_ROWS = 20;

type AlertContent = Omit<Alert, "view" | "settingsUrl"> & { name: string };
type DueSubscription = Subscription & Required<Pick<Subscription, "delivery">> & { checkpoint: Checkpoint };

/** Reads the view again, and keeps those rows of the delivery that it still has for the recipient. */
async function readContent(
  services: AlertServices,
  target: AlertTarget,
  subscription: DueSubscription,
): Promise<AlertContent> {
  const { view, destination, recipient } = target;
  const event = describeExport(view.exportName, buildExportQuery(view));
  const auditEvent = { ...event, detail: `alert to ${subscription.destination}: ${event.detail}` };
  const { context, file, hashRow, droppedFields } = await openViewRows(
    services,
    target,
    subscription.checkpoint,
    auditEvent,
  );
  const remainingHashes = decodeHashes(subscription.delivery.rows);
  const rows: Record<string, string>[] = [];
  let newRowCount = 0;
  for await (const batch of file.batches()) {
    for (const cells of batch) {
      if (!remainingHashes.delete(hashRow(cells)) || ++newRowCount > MAX_INCLUDED_ROWS) continue;
      rows.push(Object.fromEntries(file.header.map((header, index) => [header, cells[index] ?? ""])));
    }
  }
  await context.audit.finish();
  return {
    name: getViewName(services, recipient, view),
    newRowCount,
    warning: describeDroppedFields(droppedFields.filter(({ id }) => remainingHashes.has(id))),
    rows: subscription.includesRows && (destination?.rows ?? true) ? rows : undefined,
    describeRow: file.describeRow,
  };
}

/** Makes one attempt at the subscription's delivery. Returns false if nothing is left to report. */
export async function sendAlert(
  services: AlertServices,
  target: AlertTarget,
  subscription: DueSubscription,
): Promise<boolean> {
  const { view, collection, destination, user } = target;
  const { pauseReason } = subscription;
  // The user may have left the company, so not even the pause is reported.
  if (pauseReason && !isAccountConfirmed(services, user)) return false;
  // The subscriber of a paused alert may no longer be allowed to read another user's name for the view.
  const pausedName = view.ownerId === user.id ? view.name : formatExportName(view.exportName);
  const { name, ...content }: AlertContent = pauseReason
    ? { name: pausedName, newRowCount: 0, warning: pauseReason, isPaused: true }
    : await readContent(services, target, subscription);
  if (content.newRowCount === 0 && !content.warning) return false;
  const settingsUrl = `${services.dashboard.url}/views`;
  // The page's own URL can hold ids and values.
  const url = `${settingsUrl}?open=${view.id}`;
  const alert = { ...content, view: { id: view.id, name, collection: collection.name, url }, settingsUrl };
  const { smtp } = services.settings;
  const { id } = subscription.delivery;
  if (destination?.type === "slack")
    await postJson(destination.url, JSON.stringify(formatSlackPayload(alert)));
  else if (destination)
    await postSignedJson(destination, id, JSON.stringify(formatWebhookPayload(alert, services.now())));
  else if (smtp) {
    const messageId = `<${id}@${new URL(alert.settingsUrl).hostname}>`;
    await sendEmail(smtp, { ...formatAlertEmail(alert), to: user.email, messageId });
  }
  return Boolean(destination ?? smtp);
}
