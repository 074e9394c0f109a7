/** The periodic task that checks subscribed views and delivers their alerts, each at least once. */
import { randomUUID } from "node:crypto";
import { userDocuments } from "#lib/auth/users.ts";
import { isExpectedError } from "#lib/errors.ts";
import { getNextRunTime } from "#lib/jobs/cron.ts";
import type { PeriodicTask } from "#lib/jobs/scheduler.ts";
import { toLogFields } from "#lib/log.ts";
import { DAY_MS } from "#lib/time.ts";
import { savedViewDocuments } from "#lib/views/saved-view.ts";
import { type AlertTarget, findAlertTarget } from "./alert-target.ts";
import { checkView } from "./check-view.ts";
import { sendAlert } from "./send-alert.ts";
import type { AlertServices } from "./services.ts";
import { decodeHashes, encodeHashes, type Subscription, subscriptionDocuments } from "./subscription.ts";

const DIGEST_CRONS = { daily: "0 8 * * *", weekly: "0 8 * * 1" };
const FIRST_RETRY_DELAY_MS = 60_000;
const MAX_RETRY_DELAY_MS = 3_600_000;
const MIN_PAUSE_MESSAGE_INTERVAL_MS = DAY_MS;

/** Returns the time at which the pending rows become a delivery. */
export function getPendingDueTime(
  { frequency, pending, pauseReason }: Subscription,
  { collection }: AlertTarget,
): number | undefined {
  if (!pending || pauseReason) return undefined;
  if (frequency === "immediate") return pending.since;
  const timeZone = collection.display?.timeZone ?? "UTC";
  return getNextRunTime({ cron: DIGEST_CRONS[frequency], timeZone }, pending.since);
}

/** Does nothing if the user has unsubscribed meanwhile. */
function updateSubscription(
  services: AlertServices,
  id: string,
  changes: Partial<Subscription>,
): Promise<void> {
  return services.metadata.update(subscriptionDocuments, id, (stored) => stored && { ...stored, ...changes });
}

function createDelivery(rows: string, dueAt: number): Subscription["delivery"] {
  return { id: randomUUID(), rows, dueAt, failureCount: 0 };
}

/** Queues the message about a pause. The rows of an unsent delivery become pending again. */
function startPause(
  { pending, delivery, pauseSentAt = -Infinity }: Subscription,
  now: number,
): Partial<Subscription> {
  const rows = encodeHashes(decodeHashes(pending?.rows).union(decodeHashes(delivery?.rows)));
  return {
    pending: rows ? { since: pending?.since ?? now, rows } : undefined,
    delivery: createDelivery("", Math.max(now, pauseSentAt + MIN_PAUSE_MESSAGE_INTERVAL_MS)),
  };
}

async function queueNewRows(
  services: AlertServices,
  target: AlertTarget,
  stored: Subscription,
): Promise<void> {
  let changes: Partial<Subscription> | undefined = await checkView(services, target, stored);
  const now = services.now();
  if (changes?.pauseReason && !stored.pauseReason) changes = { ...changes, ...startPause(stored, now) };
  // An unsent message about a pause that has ended is discarded.
  else if (changes && !changes.pauseReason && stored.pauseReason) changes.delivery = undefined;
  const subscription = { ...stored, ...changes };
  const { id, pending, delivery } = subscription;
  if (pending && !delivery && (getPendingDueTime(subscription, target) ?? Infinity) <= now)
    changes = { ...changes, pending: undefined, delivery: createDelivery(pending.rows, now) };
  if (changes) await updateSubscription(services, id, changes);
}

async function deliverIfDue(
  services: AlertServices,
  target: AlertTarget,
  subscription: Subscription,
): Promise<void> {
  const { id, checkpoint, delivery, pauseReason } = subscription;
  if (!checkpoint || !delivery || services.now() < delivery.dueAt) return;
  const changes = await sendAlert(services, target, { ...subscription, checkpoint, delivery }).then(
    (isSent) => ({
      delivery: undefined,
      ...(isSent && { sentAt: services.now() }),
      ...(isSent && pauseReason && { pauseSentAt: services.now() }),
    }),
    (error: unknown) => {
      const failureCount = delivery.failureCount + 1;
      services.log.warn(
        { delivery: delivery.id, failureCount, ...toLogFields(error) },
        "An alert could not be sent",
      );
      const dueAt =
        services.now() + Math.min(FIRST_RETRY_DELAY_MS * 2 ** delivery.failureCount, MAX_RETRY_DELAY_MS);
      const message = isExpectedError(error, "source") ? error.message : "The view could not be read.";
      return { delivery: { ...delivery, failureCount, dueAt, error: message } };
    },
  );
  await updateSubscription(services, id, changes);
}

/** Deletes the private views of removed users, and the subscriptions that have no target. */
async function deleteOrphans(services: AlertServices): Promise<void> {
  const { metadata } = services;
  for (const { id, ownerId, isShared } of metadata.list(savedViewDocuments))
    if (!isShared && !metadata.get(userDocuments, ownerId)) await metadata.delete(savedViewDocuments, id);
  for (const subscription of metadata.list(subscriptionDocuments))
    if (!findAlertTarget(services, subscription))
      await metadata.delete(subscriptionDocuments, subscription.id);
}

export async function processAlerts(services: AlertServices): Promise<void> {
  await deleteOrphans(services);
  for (const { id } of services.metadata.list(subscriptionDocuments)) {
    for (const runStep of [queueNewRows, deliverIfDue]) {
      // Earlier steps take time, in which the subscription or the user's grants can change.
      const subscription = services.metadata.get(subscriptionDocuments, id);
      const target = subscription && findAlertTarget(services, subscription);
      if (!target) break;
      await runStep(services, target, subscription).catch((error: unknown) =>
        services.log.error(
          { view: target.view.id, ...toLogFields(error) },
          "An alert could not be processed",
        ),
      );
    }
  }
}

export function createAlertTask(services: AlertServices): PeriodicTask {
  let idleUntil = 0;
  return {
    name: "alerts",
    intervalMs: 2000,
    async run() {
      const startedAt = performance.now();
      if (startedAt < idleUntil || !services.dashboard.url) return;
      idleUntil = Infinity;
      try {
        await processAlerts(services);
      } finally {
        // A polled source can change continuously. The pause limits alerts to a third of the elapsed time.
        idleUntil = performance.now() + Math.min(2 * (performance.now() - startedAt), FIRST_RETRY_DELAY_MS);
      }
    },
  };
}
