import { z } from "zod";
import { type Field, getFieldLabel, isStored, type Sensitivity } from "#lib/catalog/catalog.ts";
import { predictClassification } from "#lib/catalog/catalog-draft.ts";
import { getClassification } from "#lib/catalog/classification.ts";
import type { BatchGenerator, SyncContext } from "#lib/connectors/connector.ts";
import { ValueClassifier } from "#lib/connectors/value-classifier.ts";
import type { Column } from "#lib/ingest/batch.ts";
import { BamboohrApi } from "./api.ts";
import type { BamboohrConfig } from "./config.ts";
import { type AccountField, DATASET_ONLY_PREFIX, discoverFields, isListField } from "./discover.ts";
import { downloadAccount, isFieldAvailable, readers } from "./download.ts";
import { fetchAccountMetadata } from "./metadata.ts";
import { buildNotices } from "./notices.ts";
import { buildColumns } from "./policies.ts";
import type { Roster } from "./roster.ts";
import { SnapshotBuilder } from "./snapshot.ts";
import { Spool } from "./spool.ts";
import { compareCoverage, coverageSchema, measureCoverage, mergeCoverage } from "./table-coverage.ts";

const cursorsSchema = z.object({
  preferred: z.record(z.string(), z.array(z.string())).default({}),
  coverage: coverageSchema.optional(),
});

/** The number of employees whose values are checked for government ids and bank details. */
const SAMPLED_EMPLOYEE_COUNT = 500;

export interface AccountOptions {
  /** The sensitivity classes whose new fields default to restricted instead of blocked. */
  enabledClasses?: readonly Sensitivity[];
  /** Track unrecognized fields without an admin's review. */
  approvesCustomFields?: boolean;
}

/** Discovers the fields, downloads their values, and yields one snapshot with the tables' stated values. */
export async function* syncAccount(
  context: SyncContext<BamboohrConfig>,
  options: AccountOptions = {},
): BatchGenerator {
  const { config, reportProgress, accept } = context;
  const { fields: storedFields, snapshotTimes, cursors } = context.getStoredState();
  const storedByKey = new Map(storedFields.map((field) => [field.key, field]));
  const api = new BamboohrApi(config, context);
  const reader = readers[config.reader];
  reportProgress({ label: "Discovering fields" });
  const fields = discoverFields(await fetchAccountMetadata(api, reader), new Set(storedByKey.keys()));

  const columns = buildColumns(fields);
  for (const column of columns.values()) applyAccountOptions(column, options);
  const getColumn = (field: AccountField): Column => columns.get(field) as Column;
  const requestedFields = new Set(
    fields.filter((field) => isStored(predictClassification(getColumn(field), storedByKey.get(field.key)))),
  );
  const skippedColumns = fields
    .filter((field) => !requestedFields.has(field) && isFieldAvailable(reader, field))
    .map(getColumn);

  using spool = new Spool(context.spoolDirectory);
  const download = await downloadAccount(api, reader, [...requestedFields], spool, reportProgress);
  const identifierColumns = await blockIdentifierFields(download.roster, getColumn);
  const deletedFields = findDeletedFields(storedFields, fields);
  const { preferred, coverage } = cursorsSchema.parse(cursors);
  const snapshot = new SnapshotBuilder(download, {
    getColumn,
    emptyColumns: [
      ...skippedColumns,
      ...deletedFields.map((field) => ({ ...getClassification(field), key: field.key, name: field.name })),
    ],
    preferred,
    firstSyncAt: snapshotTimes[0] ?? context.now(),
    retractsOmitted: accept,
    now: context.now(),
  });
  const tables = measureCoverage(download);
  const previousTables = !accept && coverage?.snapshotCount === snapshotTimes.length ? coverage.tables : {};
  const { holdReason, notices: coverageNotices } = compareCoverage(previousTables, tables);
  const newCursors = {
    coverage: { tables: mergeCoverage(previousTables, tables), snapshotCount: snapshotTimes.length + 1 },
  };
  const result = yield { ...snapshot.buildBatch(newCursors, holdReason), accept };
  if (result.status === "held") return;

  const reportedFields = new Set(snapshot.fields);
  const fieldNotices = buildNotices({
    unreadable: [...requestedFields].filter(
      (field) =>
        !reportedFields.has(field) &&
        !isListField(field) &&
        (storedByKey.has(field.key) ||
          (reader.canReadField(field) && (field.entries.length > 0 || field.dataset))),
    ),
    forbiddenTables: download.forbiddenTables.map((name) => ({ name })),
    conflicting: [...download.roster.conflictingFields],
    deleted: deletedFields
      .filter(({ name }) => result.changesByField[name])
      .map((field) => ({ name: field.name, label: getFieldLabel(field) })),
    newlyBlocked: skippedColumns.filter(
      ({ key, policy }) => policy === "blocked" && !storedByKey.get(key)?.sensitivity,
    ),
    identifiers: identifierColumns.filter(({ key }) => !storedByKey.get(key)?.sensitivity),
  });
  for (const notice of [...coverageNotices, ...fieldNotices]) context.addNotice(notice);
}

function applyAccountOptions(column: Column, { enabledClasses, approvesCustomFields }: AccountOptions): void {
  if (column.sensitivity && enabledClasses?.includes(column.sensitivity)) column.policy = "restricted";
  if (column.pending && approvesCustomFields)
    Object.assign(column, { policy: "tracked", pending: undefined });
}

function blockIdentifierFields(
  roster: Roster,
  getColumn: (field: AccountField) => Column,
): Promise<Column[]> {
  const classifier = new ValueClassifier();
  const columns = roster.getReportedFields().map(getColumn);
  for (const id of roster.getIds().values().take(SAMPLED_EMPLOYEE_COUNT)) {
    for (const [index, cell] of roster.getCells(id).entries())
      classifier.addValue(columns[index] as Column, cell);
  }
  return classifier.blockIdentifierColumns();
}

/**
 * Returns the stored fields that the metadata no longer lists. If most are missing, the metadata is treated as
 * incomplete and none is returned.
 */
function findDeletedFields(storedFields: readonly Field[], fields: readonly AccountField[]): Field[] {
  const definedKeys = new Set(fields.map(({ key }) => key));
  const candidates = storedFields.filter(
    (field) => isStored(field) && !field.key.startsWith(DATASET_ONLY_PREFIX),
  );
  const missingFields = candidates.filter(({ key }) => !definedKeys.has(key));
  const isMetadataIncomplete =
    missingFields.length * 2 > candidates.length && missingFields.some(({ key }) => !/^\d/.test(key));
  return isMetadataIncomplete ? [] : missingFields;
}
