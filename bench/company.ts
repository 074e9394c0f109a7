/**
 * A generated company of any shape. Fieldtrail and the reference model are seeded in SQL from the same
 * formula.
 */
import { readFile, writeFile } from "node:fs/promises";
import writeWorkbook from "write-excel-file/node";
import { commandLine } from "#lib/auth/viewer.ts";
import { type FieldType, normalizeName } from "#lib/catalog/catalog.ts";
import { CatalogDraft } from "#lib/catalog/catalog-draft.ts";
import { EMPLOYEE_COLLECTIONS } from "#lib/connectors/bamboohr/config.ts";
import type { AppContext } from "#lib/server/app-context.ts";
import { addSource } from "#lib/sources/sources.ts";
import type { Collection, Job } from "#lib/storage/collection.ts";
import { DAY_MS } from "#lib/time.ts";
import { type Engine, readBenchSql } from "./engine.ts";

export interface DatasetShape {
  entities: number;
  fields: number;
  /** The number of versions of each entity. */
  versions: number;
  /** The number of fields that change between consecutive versions. */
  changing: number;
  filledPercent: number;
  /** The time between versions. The default is 7. */
  intervalDays?: number;
}

export const SOURCE = "company";
export const job: Job = { id: 1, signal: new AbortController().signal, reportProgress() {} };

/** BambooHR's field names. Its two status fields exercise the most expensive employment rule. */
const KNOWN_NAMES = [
  ...["firstName", "lastName", "department", "location", "jobTitle", "division"],
  ...["employmentHistoryStatus", "status", "hireDate", "payRate", "supervisorEId", "payGrade"],
];
const LAST_VERSION_AT = Date.parse("2026-06-01");

export function getVersionTime(shape: DatasetShape, version: number): number {
  return LAST_VERSION_AT + (version - shape.versions + 1) * getVersionIntervalMs(shape);
}

function getVersionIntervalMs({ intervalDays = 7 }: DatasetShape): number {
  return intervalDays * DAY_MS;
}

export function listFieldNames({ fields }: DatasetShape): string[] {
  return Array.from({ length: fields }, (_, i) => KNOWN_NAMES[i] ?? `custom_field_${i + 1}`);
}

/** Returns the type of the values that sql/value.sql generates. Any other type would be changed by the first import. */
function getFieldType(id: number): FieldType {
  return id > 8 && id % 4 === 1 ? "date" : id > 8 && id % 4 === 2 ? "number" : "text";
}

function buildSeedParams(shape: DatasetShape) {
  const { entities, fields, versions, changing, filledPercent } = shape;
  const names = listFieldNames(shape);
  const period = Math.floor(fields / changing);
  const times = { start: getVersionTime(shape, 0), stepMs: getVersionIntervalMs(shape) };
  return {
    entities,
    names,
    period,
    filledPercent,
    ...times,
    from: 0,
    to: versions,
    ahead: 0,
    aheadPercent: 0,
  };
}

export function seedReference(engine: Engine, shape: DatasetShape): Promise<void> {
  return engine.run(readBenchSql("sql/seed-reference"), buildSeedParams(shape));
}

export async function seedFieldtrail(
  app: AppContext,
  engine: Engine,
  shape: DatasetShape,
): Promise<Collection> {
  const source = await addSource(app, commandLine, {
    name: SOURCE,
    kind: "files",
    config: {},
    collections: EMPLOYEE_COLLECTIONS,
  });
  const collection = app.getCollection(source.collections[0]?.id as number);
  const params = buildSeedParams(shape);
  await collection.write(job, async ({ id, state, commit }) => {
    await engine.run(readBenchSql("sql/seed-fieldtrail"), {
      ...params,
      collection: collection.id,
      commit: id,
    });
    const draft = new CatalogDraft(state.catalog);
    for (const [index, name] of params.names.entries())
      draft.resolveField({ key: normalizeName(name), name, type: getFieldType(index + 1) });
    draft.registerLayout(draft.buildLayout(true));
    await commit({ captures: true, catalog: draft.buildCatalog() });
  });
  for (let version = 0; version < shape.versions; version++) {
    const snapshot = {
      at: getVersionTime(shape, version),
      label: `${version}`,
      layout: 0,
      records: shape.entities,
    };
    await collection.write(job, ({ commit }) =>
      commit({ event: { type: "snapshot", ...snapshot, takenLive: false } }),
    );
  }
  return collection;
}

/**
 * An export of the last seeded version, in which `aheadPercent` of the entities are `ahead` versions later.
 */
export interface ExportFile {
  shape: DatasetShape;
  /** Ends in `.jsonl`, `.csv` or `.xlsx`. */
  path: string;
  ahead?: number;
  aheadPercent?: number;
}

export async function writeExport(
  engine: Engine,
  { shape, path, ahead = 0, aheadPercent = 0 }: ExportFile,
): Promise<void> {
  const params = { ...buildSeedParams(shape), from: shape.versions - 1, ahead, aheadPercent, path };
  const json = path.endsWith(".jsonl");
  await writeFile(path, json ? "" : `id,${params.names.join(",")}\n`);
  // Generated values contain no commas or quotes, so they need no escaping.
  const lines = `SELECT ${json ? "raw" : "arrayStringConcat(cells, ',')"} FROM (${readBenchSql("sql/records")})`;
  await engine.run(`INSERT INTO FUNCTION file({path:String}, 'TabSeparatedRaw') ${lines}`, params);
  if (!path.endsWith(".xlsx")) return;
  const rows = (await readFile(path, "utf8")).trimEnd().split("\n");
  await writeWorkbook(rows.map((row) => row.split(","))).toFile(path);
}

/** Returns a shape with 250 filled fields, of which 5 change between consecutive versions. */
export function createTypicalShape(entities: number, versions: number): DatasetShape {
  return { entities, versions, fields: 250, changing: 5, filledPercent: 100 };
}

export const TINY = createTypicalShape(20, 3);

export function buildImportArgs(path: string, at: number): string[] {
  return ["import", path, "--source", SOURCE, "--id", "id", "--at", new Date(at).toISOString()];
}
