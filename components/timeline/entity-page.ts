import { createSerializer } from "nuqs/server";
import { buildEntityPath } from "#components/ui/paths.ts";
import type { Field } from "#lib/catalog/catalog.ts";
import type { NamedEntity } from "#lib/queries/entities/get-assignments.ts";
import { getDefaultColumns } from "#lib/queries/entities/get-default-columns.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { type Manager, resolveManagers } from "#lib/queries/search/resolve-managers.ts";
import { type EntityHistory, getEntityHistory } from "#lib/queries/timeline/get-entity-history.ts";
import { getRecord, type RecordRow } from "#lib/queries/timeline/get-record.ts";
import { getTimeline, type Timeline, type TimelineQuery } from "#lib/queries/timeline/get-timeline.ts";
import { type EntityParams, entityParams } from "./params.ts";
import { buildRecordQuery, buildTimelineQuery, isRecordView } from "./query.ts";

/** The data of one entity page, shared by its components. */
export interface EntityPageData {
  context: QueryContext;
  id: string;
  name: string;
  params: EntityParams;
  query: TimelineQuery;
  history: EntityHistory;
  timeline: Timeline;
  /** Set if the page shows the record table instead of the change list. */
  record?: RecordRow[];
  /** The fields shown in the heading. */
  summary: Field[];
  /** The rest of the page renders while this loads. */
  managers: Promise<ReadonlyMap<string, Manager>>;
  /** Returns this page's URL with `changed` applied and the page number reset to 1. */
  buildPath(changed: Partial<EntityParams>): string;
}

const serialize = createSerializer(entityParams);

export async function loadEntityPage(
  context: QueryContext,
  entity: NamedEntity,
  params: EntityParams,
): Promise<EntityPageData> {
  const { id, name } = entity;
  const { manager } = context.roles;
  const query = buildTimelineQuery(context, params);
  const [history, summary] = await Promise.all([
    getEntityHistory(context, entity),
    getDefaultColumns(context),
  ]);
  const timeline = getTimeline(history, query);
  const managerChanges = (manager && history.fields.get(manager)) ?? [];
  return {
    context,
    id,
    name,
    params,
    query,
    history,
    timeline,
    record: isRecordView(params) ? getRecord(context, history, buildRecordQuery(context, params)) : undefined,
    summary,
    managers: resolveManagers(
      context,
      managerChanges.flatMap(({ oldValue, newValue }) => [oldValue, newValue]),
    ),
    buildPath: (changed) =>
      serialize(buildEntityPath(context.collection.name, id), { ...params, page: 1, ...changed }),
  };
}
