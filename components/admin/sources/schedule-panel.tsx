import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { saveSchedule } from "#app/(app)/admin/sources/[source]/actions.ts";
import { TimeZoneSelect } from "#components/admin/time-zone-select.tsx";
import { ActionForm } from "#components/ui/action-form.tsx";
import { formatUtcTime } from "#components/ui/format.ts";
import { Panel } from "#components/ui/panel.tsx";
import { getSchedule } from "#lib/jobs/schedules.ts";
import { ScheduleFields } from "./schedule-fields.tsx";

function describeNextSync(dueAt: number, timeZone: string): string {
  return `Next sync: ${formatUtcTime(dueAt, timeZone)}. If Fieldtrail is not running then, it catches up once when it starts.`;
}

export async function SchedulePanel({
  source,
  isPolled,
}: {
  source: string;
  isPolled: boolean;
}): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const { cron = "", timeZone = "UTC", dueAt } = getSchedule(app, viewer, source) ?? {};
  const unscheduled = isPolled
    ? "It is polled while Fieldtrail runs, so it needs no schedule."
    : "No sync is scheduled.";
  return (
    <Panel
      title="Schedule"
      description={dueAt === undefined ? unscheduled : describeNextSync(dueAt, timeZone)}
    >
      <ActionForm
        action={saveSchedule}
        className="grid max-w-3xl gap-3"
        hidden={{ source }}
        submitLabel="Save schedule"
      >
        <div className="grid items-start gap-3 sm:grid-cols-3">
          <ScheduleFields initialCron={cron} />
          <TimeZoneSelect defaultValue={timeZone} />
        </div>
      </ActionForm>
    </Panel>
  );
}
