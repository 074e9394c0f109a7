import Form from "next/form";
import type { ReactNode } from "react";
import { saveRetention } from "#app/(app)/admin/c/[name]/erase/actions.ts";
import { ActionButton } from "#components/ui/action-button.tsx";
import { Button } from "#components/ui/button.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { EntityLink } from "#components/ui/entity-link.tsx";
import { TextField } from "#components/ui/form-field.tsx";
import { formatDate, formatQuantity } from "#components/ui/format.ts";
import { Panel } from "#components/ui/panel.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";
import { getAssignments } from "#lib/queries/entities/get-assignments.ts";
import { listExpiredLeavers } from "#lib/queries/entities/list-expired-leavers.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

const MAX_PREVIEW_ROWS = 20;

interface Props {
  context: QueryContext;
  /** The period of the rule that is on, if any. */
  currentYears?: number;
  previewYears?: number;
}

const formatYears = (years: number): string => formatQuantity(years, "year");

export function RetentionPanel({ context, currentYears, previewYears }: Props): ReactNode {
  const { name } = context.collection;
  return (
    <Panel
      title="Retention"
      description={
        currentYears
          ? `On: whoever left more than ${formatYears(currentYears)} ago is erased.`
          : "Off: leavers are kept until you erase them."
      }
      actions={
        currentYears && (
          <ActionButton action={saveRetention.bind(null, { collection: name })}>Turn off</ActionButton>
        )
      }
    >
      <div className="grid gap-3">
        <Form
          action={buildAdminCollectionPath(name, "erase")}
          prefetch={false}
          scroll={false}
          className="flex items-end gap-2"
        >
          <TextField
            label="Years after leaving"
            name="years"
            type="number"
            min={1}
            max={100}
            defaultValue={previewYears ?? currentYears}
            required
          />
          <Button type="submit">Preview</Button>
        </Form>
        {previewYears && (
          <Preview context={context} years={previewYears} isOn={previewYears === currentYears} />
        )}
      </div>
    </Panel>
  );
}

async function Preview({
  context,
  years,
  isOn,
}: {
  context: QueryContext;
  years: number;
  isOn: boolean;
}): Promise<ReactNode> {
  const { name: collection, noun } = context.collection;
  const leavers = await listExpiredLeavers(context, years);
  const visibleLeavers = leavers.slice(-MAX_PREVIEW_ROWS).reverse();
  const names = await getAssignments(
    context,
    visibleLeavers.map(({ entity }) => entity),
  );
  return (
    <>
      <Callout tone={leavers.length > 0 ? "warn" : "accent"}>
        {leavers.length === 0
          ? `Nobody left more than ${formatYears(years)} ago.`
          : `${formatQuantity(leavers.length, noun)} left more than ${formatYears(years)} ago, and would be erased permanently within an hour.`}
        {leavers.length > visibleLeavers.length && ` The ${visibleLeavers.length} most recent are listed.`}
      </Callout>
      <ul aria-label="Leavers to erase" className="grid gap-1 empty:hidden">
        {visibleLeavers.map(({ entity, id, left_at }) => (
          <li key={entity} className="flex justify-between gap-3">
            <EntityLink collection={collection} id={id} name={names.get(entity)?.name ?? id} />
            <span className="text-muted tabular-nums">left {formatDate(left_at)}</span>
          </li>
        ))}
      </ul>
      {!isOn && (
        <ActionButton
          tone="danger"
          className="justify-self-start"
          action={saveRetention.bind(null, { collection, years })}
        >
          Erase leavers after {formatYears(years)}
        </ActionButton>
      )}
    </>
  );
}
