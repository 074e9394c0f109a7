import { writeAuditEntry } from "#lib/audit/entries.ts";
import type { Viewer } from "#lib/auth/viewer.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { openQueryContext, type QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { updateDismissals } from "./dismissals.ts";
import type { Check, Finding } from "./finding.ts";
import { listFindings } from "./list-findings.ts";

/** A dismissal applies to every user, so a viewer with a row scope cannot dismiss a finding about a whole field. */
export function canDismiss(context: QueryContext, { entities }: Finding): boolean {
  return entities.length > 0 || !context.unscoped;
}

/** Dismisses findings that the viewer can see, or reopens them if `isDismissed` is false. */
export async function setFindingsDismissed(
  services: QueryServices,
  viewer: Viewer,
  request: { collection: string; check: Check; ids: readonly string[]; isDismissed: boolean },
): Promise<void> {
  const { check, isDismissed } = request;
  const context = await openQueryContext(services, viewer, request.collection);
  const requestedIds = new Set(request.ids);
  const findings = (await listFindings(services, context, [check])).filter(
    (finding) => requestedIds.has(finding.id) && canDismiss(context, finding),
  );
  if (findings.length === 0)
    throw new FieldtrailError("not-found", "That finding no longer exists. Reload the page.");
  const ids = new Set(findings.map(({ id }) => id));
  await updateDismissals(services, context.collection.id, (stored) => [
    ...stored.filter(({ findingId }) => !ids.has(findingId)),
    ...(isDismissed ? findings : []).map(({ id, entities, evidence }) => ({
      findingId: id,
      check,
      entities,
      fields: evidence.map(({ field }) => field.id),
      by: viewer.name,
      at: services.now(),
    })),
  ]);
  await writeAuditEntry(services, viewer, {
    action: "setting",
    target: context.collection.name,
    detail: `${isDismissed ? "dismissed" : "reopened"} data quality findings (${check}: ${ids.size})`,
  });
}
