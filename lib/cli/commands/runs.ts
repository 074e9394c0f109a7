import { InvalidArgumentError } from "commander";
import { commandLine } from "#lib/auth/viewer.ts";
import { createRecordStream } from "#lib/exports/row-stream.ts";
import { describeCounts } from "#lib/ingest/result.ts";
import type { Run } from "#lib/jobs/run.ts";
import { startRebuild, startVerify } from "#lib/sources/rebuild.ts";
import { resolveCollections } from "#lib/sources/registry.ts";
import { startSync } from "#lib/sources/sync.ts";
import type { RegisterCommands } from "../cli.ts";
import { followRun } from "../follow-run.ts";
import { createFormatOption, type Format, printRows } from "../print.ts";

function toRunRow(run: Run) {
  const { id, kind, source, status, actor, startedAt, finishedAt, counts, notices, failures } = run;
  return {
    id: String(id),
    kind,
    source,
    status,
    actor,
    started_at: new Date(startedAt ?? id).toISOString(),
    seconds: startedAt && finishedAt ? (finishedAt - startedAt) / 1000 : undefined,
    summary: failures[0]?.message ?? describeCounts(counts),
    counts,
    notices,
    failures,
  };
}

function parseLimit(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export const registerRuns: RegisterCommands = (program, cli) => {
  program
    .command("sync [name]")
    .description("fetch new data for one source or collection, or for all")
    .option(
      "--accept",
      "apply a snapshot that would be held for review, and withdraw the dated rows that an export lacks",
    )
    .option("--full", "also scan for changes that modification times do not reveal")
    .action(async (name: string | undefined, { accept, full }: { accept?: boolean; full?: boolean }) => {
      const app = await cli.openApp();
      const records = resolveCollections(app, name);
      if (records.length === 0)
        cli.printMessage("There are no sources yet. See `source add --help` or `import --help`.");
      for (const source of new Set(records.map((record) => record.source))) {
        const collection = name === undefined || name === source ? undefined : name;
        await followRun(
          cli,
          startSync(app, commandLine, source, { accept, collection, mode: full ? "full" : "sync" }),
        );
      }
    });

  for (const [command, description, start] of [
    ["rebuild", "derive all history again from the stored versions", startRebuild],
    ["verify", "exit 1 unless history equals a fresh rebuild", startVerify],
  ] as const) {
    program
      .command(`${command} [name]`)
      .description(description)
      .action(async (name: string | undefined) => {
        const app = await cli.openApp();
        for (const record of resolveCollections(app, name))
          await followRun(cli, start(app, commandLine, record.name));
      });
  }

  program
    .command("runs")
    .description("list the latest runs, newest first")
    .option("--limit <count>", "how many", parseLimit, 100)
    .addOption(createFormatOption())
    .action(async ({ limit, format }: { limit: number; format: Format }) => {
      const runs = await (await cli.openApp()).runs.list({ limit });
      const header = ["id", "kind", "source", "status", "actor", "started_at", "seconds", "summary"];
      await printRows(cli, createRecordStream(header, runs.map(toRunRow)), format);
    });
};
