import type { ReactNode } from "react";
import { startReviewAction } from "#app/(app)/c/[name]/review/actions.ts";
import { ActionForm } from "#components/ui/action-form.tsx";
import { Button } from "#components/ui/button.tsx";
import { TextField } from "#components/ui/form-field.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { addDays } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { Review } from "#lib/reviews/review-log.ts";
import { formatIsoDate } from "#lib/time.ts";

/** Proposes a period of one month: the current calendar month, or the one that follows `previous`. */
export function StartReviewForm({
  context,
  previous,
}: {
  context: QueryContext;
  previous?: Review;
}): ReactNode {
  const from = previous ? addDays(previous.to) : `${formatIsoDate(context.now).slice(0, 8)}01`;
  const to = Temporal.PlainDate.from(from).add({ months: 1 }).subtract({ days: 1 }).toString();
  return (
    <Panel
      title={previous ? "Next review" : "First review"}
      description={`It holds every change, hire and termination that takes effect in its period or was recorded since ${previous ? "the last sign-off" : "its first day"}.`}
    >
      <ActionForm
        action={startReviewAction}
        className="flex flex-wrap items-end gap-3"
        hidden={{ collection: context.collection.name }}
      >
        <TextField
          label="First day"
          name="from"
          type="date"
          required
          defaultValue={from}
          disabled={Boolean(previous)}
        />
        <TextField label="Last day" name="to" type="date" required defaultValue={to} />
        <Button type="submit" tone="primary">
          Start review
        </Button>
      </ActionForm>
    </Panel>
  );
}
