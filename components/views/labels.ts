import type { DestinationChoice } from "#lib/notifications/manage-subscriptions.ts";
import type { Frequency } from "#lib/notifications/subscription.ts";

export const FREQUENCY_LABELS: Record<Frequency, string> = {
  immediate: "At once",
  daily: "Daily at 08:00",
  weekly: "Mondays at 08:00",
};

export function formatDestination({
  name,
  type,
}: Pick<DestinationChoice, "name"> & Partial<DestinationChoice>): string {
  if (type === "email") return "My email";
  return type ? `${name} (${type === "slack" ? "Slack" : "webhook"})` : name;
}
