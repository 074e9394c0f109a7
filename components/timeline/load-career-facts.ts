import { formatMilestone } from "#components/directory/milestones.ts";
import { MILESTONE_LABELS } from "#components/directory/params.ts";
import { buildOrgPath } from "#components/org/params.ts";
import { formatCount } from "#components/ui/format.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { getMilestones, listAvailableMilestones } from "#lib/queries/entities/get-milestones.ts";
import { countDirectReports } from "#lib/queries/org/get-org-chart.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { getEntityHistory } from "#lib/queries/timeline/get-entity-history.ts";

export interface CareerFact {
  label: string;
  text: string;
  href?: string;
}

export async function loadCareerFacts(context: QueryContext, id: string): Promise<CareerFact[]> {
  const { collection, roles, effectiveUntil } = context;
  const entity = await findEntity(context, id);
  if (!entity) return [];
  context.audit.begin({ action: "view", entityId: entity.id, entityKey: entity.key });
  const [milestonesByKey, { fields }] = await Promise.all([
    getMilestones(context, [entity.key], effectiveUntil),
    getEntityHistory(context, entity),
  ]);
  const milestones = milestonesByKey.get(entity.key);
  if (!milestones) return [];
  const facts: CareerFact[] = listAvailableMilestones(context).map((milestone) => ({
    label: MILESTONE_LABELS[milestone],
    text: formatMilestone(milestones, milestone),
  }));
  if (!roles.manager || !milestones.isOngoing) return facts;
  const names = roles.searched.flatMap((field) => fields.get(field)?.map(({ newValue }) => newValue) ?? []);
  const reportCount = await countDirectReports(context, entity, names);
  return [
    ...facts,
    {
      label: "Direct reports",
      text: formatCount(reportCount),
      // The org chart has only the latest data, so it could show other reports.
      href: context.knownOn ? undefined : buildOrgPath(collection.name, { focus: id }),
    },
  ];
}
