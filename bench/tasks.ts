/** The tasks that a benchmark runs in a worker process, on one open data directory. */
import { createWriteStream } from "node:fs";
import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { commandLine } from "#lib/auth/viewer.ts";
import { findField } from "#lib/catalog/catalog.ts";
import { runCommand } from "#lib/cli/program.ts";
import { rebuildModel } from "#lib/model/model.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { startReview } from "#lib/reviews/actions.ts";
import type { AppContext } from "#lib/server/app-context.ts";
import { setLink } from "#lib/sources/manage-links.ts";
import { findCollection, listCollections } from "#lib/sources/registry.ts";
import type { Collection } from "#lib/storage/collection.ts";
import {
  buildImportArgs,
  type DatasetShape,
  type ExportFile,
  getVersionTime,
  job,
  SOURCE,
  seedFieldtrail,
  seedReference,
  writeExport,
} from "./company.ts";
import { computeChecksum, type Engine, readBenchSql } from "./engine.ts";
import { buildHistoryQuery } from "./history-query.ts";
import { openReference } from "./reference/model.ts";
import { measureTime } from "./report.ts";

export interface Bench {
  app: AppContext;
  engine: Engine;
}

function getCompany({ app }: Bench): Collection {
  return app.getCollection(findCollection(listCollections(app), SOURCE).id);
}

async function runCliCommand({ app }: Bench, args: readonly string[], stdout?: Writable): Promise<void> {
  const sink = new Writable({ write: (_chunk, _encoding, done) => done() });
  const caller = { cwd: ".", env: {}, stdout: stdout ?? sink, stderr: sink, signal: job.signal };
  const code = await runCommand([...args], { ...caller, read: () => process.stdin }, async () => app);
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}.`);
}

/** Runs the merges that the engine would otherwise run in the background, at a time of its own choosing. */
async function mergeParts({ engine }: Bench): Promise<void> {
  for (const table of ["changes", "assignments", "change_counts"])
    await engine.run(`OPTIMIZE TABLE ${table} FINAL SETTINGS optimize_skip_merged_partitions = 1`);
}

/** Returns the duration of a rebuild, and of the merges that follow it. */
async function rebuild(bench: Bench): Promise<{ writeMs: number; mergeMs: number }> {
  const writeMs = await measureTime(() => rebuildModel(getCompany(bench), job));
  return { writeMs, mergeMs: await measureTime(() => mergeParts(bench)) };
}

export interface ImportDuration {
  importMs: number;
  /** The part of `importMs` that updated the derived tables. */
  stepMs: number;
}

async function measureImport(bench: Bench, path: string, at: number): Promise<ImportDuration> {
  const importMs = await measureTime(() => runCliCommand(bench, buildImportArgs(path, at)));
  return { importMs, stepMs: await tasks.getLastStepMs(bench) };
}

export const tasks = {
  async seedFieldtrail(bench: Bench, shape: DatasetShape): Promise<void> {
    await seedFieldtrail(bench.app, bench.engine, shape);
    await rebuild(bench);
  },
  async seedReference({ engine }: Bench, shape: DatasetShape): Promise<void> {
    await openReference(engine);
    await seedReference(engine, shape);
    await engine.run("OPTIMIZE TABLE reference_snapshots");
  },
  writeExport: ({ engine }: Bench, file: ExportFile): Promise<void> => writeExport(engine, file),
  /** Gives every field value labels, as HubSpot does for its options. */
  addValueLabels: (bench: Bench): Promise<void> =>
    getCompany(bench).write(job, ({ state: { catalog }, commit }) => {
      const valueLabels = { "Option 1": "Sales", "Option 2": "Support" };
      const fields = catalog.fields.map((field) => ({ ...field, valueLabels }));
      return commit({ catalog: { ...catalog, fields } });
    }),
  startReview: async ({ app }: Bench, dates: { from: string; to: string }): Promise<void> =>
    startReview(app, await openQueryContext(app, commandLine, SOURCE), dates),
  /** Links the source `name` to the company. `key` and `compared` are the names of fields of both. */
  async linkSource(
    { app }: Bench,
    { name, key, compared }: Record<"name" | "key" | "compared", string>,
  ): Promise<void> {
    const buildSide = async (collection: string) => {
      const { fields } = await openQueryContext(app, commandLine, collection);
      const getId = (field: string): number => findField(fields, field).id;
      return { collection, keyField: getId(key), enabledField: 0, comparedFields: [getId(compared)] };
    };
    await setLink(app, commandLine, { own: await buildSide(SOURCE), other: await buildSide(name) });
  },

  rebuild,
  runCommand: (bench: Bench, args: readonly string[]): Promise<void> => runCliCommand(bench, args),
  async runCommandToFile(bench: Bench, { args, path }: { args: string[]; path: string }): Promise<void> {
    const file = createWriteStream(path);
    await runCliCommand(bench, args, file);
    await finished(file.end());
  },
  /** Imports each file in turn. */
  async importFiles(bench: Bench, files: readonly { path: string; at: number }[]): Promise<ImportDuration[]> {
    const durations = [];
    for (const { path, at } of files) durations.push(await measureImport(bench, path, at));
    return durations;
  },
  /** Writes and imports `count` further exports. */
  async runImports(
    bench: Bench,
    { count, ...file }: ExportFile & { count: number },
  ): Promise<ImportDuration[]> {
    const durations = [];
    for (let ahead = 0; ahead < count; ahead++) {
      await writeExport(bench.engine, { ...file, ahead });
      const at = getVersionTime(file.shape, file.shape.versions + ahead);
      durations.push(await measureImport(bench, file.path, at));
    }
    return durations;
  },
  recomputeReference: async ({ engine }: Bench): Promise<void> => (await openReference(engine)).recompute(),
  loadReference: async ({ engine }: Bench, { path, at }: { path: string; at: number }): Promise<void> =>
    (await openReference(engine)).load(path, at),
  /** Has the engine write the rows of the changes export since `since` to a CSV file by itself. */
  async writeEngineCsv(bench: Bench, { path, since }: { path: string; since: number }): Promise<void> {
    const [, params] = await buildHistoryQuery(getCompany(bench));
    await bench.engine.run(readBenchSql("sql/engine-csv"), { ...params, path, since });
  },

  getHistoryChecksum: async (bench: Bench): Promise<string> =>
    computeChecksum(bench.engine, ...(await buildHistoryQuery(getCompany(bench)))),
  getReferenceChecksum: ({ engine }: Bench): Promise<string> =>
    computeChecksum(engine, readBenchSql("reference/rows")),
  /** Returns the time from the start of the latest model step or rebuild, which is its id, to the end of its run. */
  async getLastStepMs(bench: Bench): Promise<number> {
    const [run] = await bench.app.runs.list({ limit: 1 });
    const { model, captured } = await getCompany(bench).getState();
    const startedAt = model && (model.generation > captured ? model.generation : model.commit);
    return (run?.finishedAt ?? NaN) - (startedAt ?? NaN);
  },
  dropDatabase: ({ app, engine }: Bench): Promise<void> =>
    engine.run(`DROP DATABASE ${app.settings.database.name} SYNC`),
};

export type Tasks = typeof tasks;
