import type { ReactNode } from "react";
import { Avatar } from "#components/ui/avatar.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { capitalize, formatChangeTime, formatDate, formatTimeZone } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { buildEntityPath } from "#components/ui/paths.ts";
import { formatDisplayValue, truncateText, Value } from "#components/ui/value.tsx";
import { isEmployedStatus } from "#lib/catalog/employment-status.ts";
import { findChangeAt } from "#lib/queries/timeline/get-entity-history.ts";
import { CareerFacts } from "./career-facts.tsx";
import type { EntityPageData } from "./entity-page.ts";
import { FieldValue } from "./field-value.tsx";

/** The entity's name, id, employment status and current summary fields. */
export function Heading({
  entityPage,
  actions,
}: {
  entityPage: EntityPageData;
  actions: ReactNode;
}): ReactNode {
  const { context, id, name, history, summary } = entityPage;
  const facts = [...new Set([...summary, context.roles.email])].flatMap((field) => {
    const value = field && findChangeAt(history.fields.get(field))?.newValue;
    return field && value ? [{ field, value }] : [];
  });
  return (
    <header className="grid grid-cols-1 gap-4">
      <div className="flex flex-wrap items-center justify-between gap-3">
        <div className="flex min-w-0 items-center gap-3">
          <Avatar large name={name} />
          <div className="min-w-0">
            <h1 className="wrap-anywhere font-semibold text-lg leading-6 tracking-tight">
              <bdi>{truncateText(name)}</bdi>
            </h1>
            <div className="flex flex-wrap items-center gap-x-3 text-muted">
              <span className="min-w-0">
                ID <Value line value={id} />
              </span>
              <EmploymentStatus entityPage={entityPage} />
            </div>
          </div>
        </div>
        <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>
        <p className="hidden text-muted print:block">
          {context.collection.name}, {context.knownOn ? "as known on" : "printed"} {formatDate(context.now)}.
          Dates are in {formatTimeZone(context.timeZone)}.
        </p>
      </div>
      <div className="flex flex-wrap gap-x-8 gap-y-4 empty:hidden">
        {facts.length > 0 && (
          <dl className="flex min-w-0 flex-wrap gap-x-8 gap-y-2">
            {facts.map(({ field, value }) => (
              <div key={field.id} className="min-w-0">
                <dt className="truncate text-muted text-xs">{formatFieldLabel(field)}</dt>
                <dd className="font-medium">
                  <FieldValue line entityPage={entityPage} field={field} value={value} />
                </dd>
              </div>
            ))}
          </dl>
        )}
        {context.collection.isStaff && (
          <CareerFacts collection={context.collection.name} id={id} knownOn={context.knownOn} />
        )}
      </div>
    </header>
  );
}

/**
 * Uses the movement dates of the headcount, which can differ from the dates on which the source listed the
 * entity.
 */
function EmploymentStatus({ entityPage }: { entityPage: EntityPageData }): ReactNode {
  const { context, history } = entityPage;
  const lastMovement = history.movements.at(-1);
  const listing = findChangeAt(history.presence);
  if (listing?.kind === "left")
    return (
      <>
        {lastMovement?.kind === "left" && lastMovement.time.at < listing.time.at && (
          <Badge tone="warn">Terminated {formatChangeTime(lastMovement.time)}</Badge>
        )}
        <Badge tone="warn">No longer listed</Badge>
        <span>{formatChangeTime(listing.time)}</span>
        <MergedInto entityPage={entityPage} id={listing.mergedInto} />
      </>
    );
  const { status, hireDate } = context.roles;
  const movement = context.tracksEmployment ? lastMovement : listing;
  if (movement?.kind === "left")
    return <Badge tone="warn">Terminated {formatChangeTime(movement.time)}</Badge>;
  // The first snapshot only bounds the time of a hire.
  const hireDay =
    hireDate &&
    lastMovement?.cause === "first_snapshot" &&
    findChangeAt(history.fields.get(hireDate))?.newValue;
  if (hireDay) return <span>Hired {formatDisplayValue(hireDay, hireDate)}</span>;
  const hireVerb = movement?.kind === "joined" ? "Hired" : "Rehired";
  if (movement)
    return (
      <span>{`${context.tracksEmployment ? hireVerb : capitalize(movement.kind)} ${formatChangeTime(movement.time)}`}</span>
    );
  const lane = listing && status ? history.fields.get(status) : history.presence;
  const start = lane?.find(
    ({ isScheduled, newValue }) => isScheduled && isEmployedStatus(context.roles, newValue),
  );
  return start ? (
    <Badge tone="accent">Starts {formatDate(start.time.at)}</Badge>
  ) : (
    <Badge>Not employed</Badge>
  );
}

export function MergedInto({ entityPage, id }: { entityPage: EntityPageData; id: string }): ReactNode {
  if (!id) return null;
  return (
    <span>
      Merged into{" "}
      <Link href={buildEntityPath(entityPage.context.collection.name, id)} className="link">
        <Value line value={id} />
      </Link>
    </span>
  );
}
