import { z } from "zod";
import { writeAuditEntry } from "#lib/audit/entries.ts";
import { getUser } from "#lib/auth/users.ts";
import type { Viewer } from "#lib/auth/viewer.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { getSavedView } from "#lib/views/manage-views.ts";
import { findAlertTarget } from "./alert-target.ts";
import { getPendingDueTime } from "./alert-task.ts";
import { checkView } from "./check-view.ts";
import { EMAIL_DESTINATION } from "./destinations.ts";
import type { AlertServices } from "./services.ts";
import { FREQUENCIES, type Subscription, subscriptionDocuments } from "./subscription.ts";

type SubscriptionStore = Pick<AlertServices, "metadata" | "settings">;

export const subscriptionInputSchema = z.object({
  viewId: z.string(),
  destination: z.string(),
  frequency: z.enum(FREQUENCIES),
  includesRows: z.boolean(),
});
type SubscriptionInput = z.infer<typeof subscriptionInputSchema>;

export interface DestinationChoice {
  name: string;
  type: "email" | "slack" | "webhook";
  allowsRows: boolean;
}

/** Omits the URLs, which are secrets. */
export function listDestinations({ settings }: Pick<AlertServices, "settings">): DestinationChoice[] {
  return [
    ...(settings.smtp ? [{ name: EMAIL_DESTINATION, type: "email", allowsRows: true } as const] : []),
    ...[...settings.destinations].map(([name, { type, rows }]) => ({ name, type, allowsRows: rows })),
  ];
}

/** Subscribes `viewer`, or changes their subscription to the same view and destination. Existing rows are not reported. */
export async function subscribeToView(
  services: AlertServices,
  viewer: Viewer,
  input: SubscriptionInput,
): Promise<void> {
  const view = await getSavedView(services, viewer, input.viewId);
  const choice = listDestinations(services).find(({ name }) => name === input.destination);
  if (!choice) throw new FieldtrailError("input", "That destination is not set up. Ask the operator.");
  if (input.includesRows && !choice.allowsRows)
    throw new FieldtrailError("input", `The operator allows only counts to be sent to ${choice.name}.`);
  const userId = getUser(services, viewer.name).id;
  const subscription = { ...input, userId, id: `${view.id}/${userId}/${choice.name}` };
  const target = findAlertTarget(services, subscription);
  if (!target) throw new FieldtrailError("not-found", "The view's source was removed.");
  const progress = await checkView(services, target, {});
  if (progress?.pauseReason) throw new FieldtrailError("input", progress.pauseReason);
  await services.metadata.update(subscriptionDocuments, subscription.id, (stored) => ({
    ...(stored ?? progress),
    ...subscription,
  }));
  const content = input.includesRows ? "rows" : "counts";
  await writeAuditEntry(services, viewer, {
    action: "setting",
    target: target.collection.name,
    detail: `subscribed ${choice.name} to the ${content} of saved view ${view.id} (${view.exportName})`,
  });
}

function listOwnSubscriptions(services: SubscriptionStore, viewer: Viewer): Subscription[] {
  const { id } = getUser(services, viewer.name);
  return services.metadata.list(subscriptionDocuments).filter(({ userId }) => userId === id);
}

export async function cancelSubscription(
  services: SubscriptionStore,
  viewer: Viewer,
  id: string,
): Promise<void> {
  if (listOwnSubscriptions(services, viewer).some((subscription) => subscription.id === id))
    await services.metadata.delete(subscriptionDocuments, id);
}

export interface SubscriptionStatus
  extends SubscriptionInput,
    Pick<Subscription, "id" | "pauseReason" | "warning" | "sentAt"> {
  /** The time of the next attempt, if there are rows to report. */
  dueAt?: number;
  /** Why the latest attempt failed. */
  error?: string;
  /** No rows are reported until a source's first load is complete. */
  awaitsFirstLoad: boolean;
}

export function listSubscriptions(services: SubscriptionStore, viewer: Viewer): SubscriptionStatus[] {
  return listOwnSubscriptions(services, viewer).flatMap((subscription) => {
    const target = findAlertTarget(services, subscription);
    if (!target) return [];
    const { checkpoint, resumeCheckpoint, pending, delivery, userId, ...status } = subscription;
    return {
      ...status,
      dueAt: delivery?.dueAt ?? getPendingDueTime(subscription, target),
      error: delivery?.error,
      awaitsFirstLoad: checkpoint?.version.data.includes(0) ?? false,
    };
  });
}
