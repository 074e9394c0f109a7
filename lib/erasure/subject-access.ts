import { buffer } from "node:stream/consumers";
import { z } from "zod";
import type { Viewer } from "#lib/auth/viewer.ts";
import { type Field, PRESENCE } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { sanitizeText } from "#lib/ingest/row-mapper.ts";
import { parseJsonLines } from "#lib/json-lines.ts";
import { listChanges } from "#lib/queries/changes/list-changes.ts";
import { streamAuditEntries } from "#lib/queries/list-audit-entries.ts";
import { getManagedCollection, openQueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { UNCANCELLABLE_JOB } from "#lib/storage/collection.ts";
import { findRunsWithIds } from "./run-notices.ts";
import { findEntityTargets, listLinkedIds } from "./targets.ts";

const params = z.object({ collection: z.int(), entities: z.array(z.int()) });
const storedRow = z.object({ recorded_at: z.int(), changed_by: z.string() });
const versionsQuery = defineQuery("erasure/subject-versions", {
  params,
  row: storedRow.extend({ at: z.int(), fields: z.array(z.int()), cells: z.array(z.string()) }),
});
const statementsQuery = defineQuery("erasure/subject-statements", {
  params,
  row: storedRow.extend({ field: z.int(), value: z.string(), effective_at: z.int(), retracted: z.boolean() }),
});
const decisionsQuery = defineQuery("erasure/subject-review-rows", {
  params,
  row: z.object({
    field: z.int(),
    changed_at: z.int(),
    decision: z.string(),
    comment: z.string(),
    decided_by: z.string(),
    decided_at: z.int(),
  }),
});

/** Nobody may read a blocked field, so the export shows only that a value is stored. */
const BLOCKED_VALUE = "(blocked)";

const formatTimestamp = (at: number): string => new Date(at).toISOString();

/** Returns everything that one collection stores about one person, as a JSON document. */
export async function exportSubjectData(
  services: QueryServices,
  viewer: Viewer,
  name: string,
  enteredId: string,
): Promise<string> {
  const record = getManagedCollection(services, viewer, name);
  const id = sanitizeText(enteredId);
  const context = await openQueryContext(services, viewer, name);
  const db = services.db.interactive;
  const collection = services.getCollection(record.id);
  const ids = await collection.write(UNCANCELLABLE_JOB, (write) => listLinkedIds(write, [id]));
  const { entities } = await findEntityTargets(db, record.id, ids);
  const runs = (
    await Array.fromAsync(findRunsWithIds(db, record.source, (other) => ids.includes(other)))
  ).flat();
  if (entities.length + runs.length === 0)
    throw new FieldtrailError("not-found", `${record.name} has no record with that id.`);

  const { catalog } = await collection.getState();
  const toEntry = (fieldId: number, value = ""): [string, string] => {
    const field = catalog.fields[fieldId - 1] as Field | undefined;
    return [field?.name ?? `field ${fieldId}`, field?.policy === "blocked" && value ? BLOCKED_VALUE : value];
  };
  const scope = { collection: record.id, entities };
  const changes = await Array.fromAsync(listChanges(context, { entityId: ids, openings: true }).stream());
  const document = {
    collection: record.name,
    entity_id: id,
    exported_at: formatTimestamp(services.now()),
    changes: changes.flat().map(listChanges.toRecord),
    versions: (await db.select(versionsQuery, scope)).map(
      ({ at, recorded_at, changed_by, fields, cells }) => ({
        at: formatTimestamp(at),
        recorded_at: formatTimestamp(recorded_at),
        changed_by,
        listed: fields.includes(PRESENCE) ? cells[fields.indexOf(PRESENCE)] !== "" : undefined,
        values: Object.fromEntries(
          fields.flatMap((field, index) => (field === PRESENCE ? [] : [toEntry(field, cells[index])])),
        ),
      }),
    ),
    stated_values: (await db.select(statementsQuery, scope)).map((row) => {
      const [field, value] = toEntry(row.field, row.value);
      return {
        ...row,
        field,
        value,
        effective_at: formatTimestamp(row.effective_at),
        recorded_at: formatTimestamp(row.recorded_at),
      };
    }),
    review_decisions: (await db.select(decisionsQuery, scope)).map((row) => ({
      ...row,
      field: row.field === PRESENCE ? "" : toEntry(row.field)[0],
      changed_at: formatTimestamp(row.changed_at),
      decided_at: formatTimestamp(row.decided_at),
    })),
    run_notices: runs.flatMap(({ run }) =>
      run.notices.flatMap(({ rows = [] }) =>
        rows
          .filter((row) => ids.includes(row.id))
          .map(({ reason }) => ({ at: formatTimestamp(run.id), reason })),
      ),
    ),
    audit_log: parseJsonLines(
      await buffer((await streamAuditEntries(services, viewer, { target: record.name, record: id })).jsonl()),
    ),
  };
  await context.audit.finish({ action: "export", entityId: id, detail: "subject access export" });
  return `${JSON.stringify(document, null, 2)}\n`;
}
