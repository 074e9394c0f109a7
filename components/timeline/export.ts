import { getFieldLabel } from "#lib/catalog/catalog.ts";
import { FieldtrailError } from "#lib/errors.ts";
import {
  createChangeColumns,
  createTimeColumn,
  createValueColumn,
  DIFFERENCE_COLUMN,
  RECORDED_AT_COLUMN,
  TIME_COLUMNS,
} from "#lib/exports/columns.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import { type Column, createRowStream } from "#lib/exports/row-stream.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import {
  type EntityHistory,
  getEntityHistory,
  type TimelineChange,
} from "#lib/queries/timeline/get-entity-history.ts";
import { getRecord, type RecordRow } from "#lib/queries/timeline/get-record.ts";
import { filterTimeline } from "#lib/queries/timeline/get-timeline.ts";
import { formatIsoDate } from "#lib/time.ts";
import { buildRecordQuery, buildTimelineQuery, getRecordDates, loadEntityParams } from "./query.ts";

async function loadHistory(context: QueryContext, query: URLSearchParams): Promise<EntityHistory> {
  const entity = await findEntity(context, query.get("id") ?? "");
  if (!entity) throw new FieldtrailError("not-found", "No record has the id in the id parameter.");
  return getEntityHistory(context, entity);
}

export const exportTimeline: Exporter = async (context, query) => {
  const history = await loadHistory(context, query);
  const rows = createRowStream<TimelineChange>(
    [
      { header: "entity_id", getValue: () => history.entity.id },
      { header: "field", getValue: ({ field }) => (field ? getFieldLabel(field) : "") },
      { header: "kind", getValue: ({ kind }) => kind },
      ...createChangeColumns(),
      ...TIME_COLUMNS,
      { header: "scheduled", getValue: ({ isScheduled }) => (isScheduled ? "yes" : "") },
      createTimeColumn("next_changed_after", ({ next }) => next?.utcAfter),
      createTimeColumn("next_changed_at", ({ next }) => next?.utcAt),
      RECORDED_AT_COLUMN,
      { header: "changed_by", getValue: ({ changedBy }) => changedBy },
      { header: "merged_into", getValue: ({ mergedInto }) => mergedInto },
      DIFFERENCE_COLUMN,
    ],
    () => [filterTimeline(history, buildTimelineQuery(context, loadEntityParams(query)))],
  );
  return { ...rows, keyColumns: ["field", "kind", "changed_at", "recorded_at", "scheduled"] };
};

const RECORD_DIFFERENCE_COLUMN: Column<RecordRow> = {
  header: "difference",
  getValue: ({ isUnknown, difference }) => (isUnknown.includes(true) ? "not known" : (difference ?? "")),
};

export const exportRecord: Exporter = async (context, query) => {
  const history = await loadHistory(context, query);
  const params = loadEntityParams(query);
  const headers = getRecordDates(context, params).map(({ at }) =>
    at === undefined ? (context.knownOn ?? `today (${formatIsoDate(context.now)})`) : formatIsoDate(at),
  );
  const rows = createRowStream<RecordRow>(
    [
      { header: "entity_id", getValue: () => history.entity.id },
      { header: "field", getValue: ({ field }) => getFieldLabel(field) },
      ...headers.map((header, index) =>
        createValueColumn<RecordRow>(
          header,
          ({ field }) => field,
          ({ values }) => values[index],
        ),
      ),
      ...(headers.length > 1 ? [RECORD_DIFFERENCE_COLUMN] : []),
    ],
    () => [getRecord(context, history, buildRecordQuery(context, params))],
  );
  return { ...rows, dates: [params.on, params.vs] };
};
