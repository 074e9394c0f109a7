import { findField } from "#lib/catalog/catalog.ts";
import { FieldtrailError, formatQuotedList } from "#lib/errors.ts";
import { createPagedStream, createRecordStream } from "#lib/exports/row-stream.ts";
import { listUnknownStatuses } from "#lib/queries/entities/list-unknown-statuses.ts";
import { BRIDGE_RECORD_KEYS, listBridgeRecords } from "#lib/queries/headcount/list-bridge-records.ts";
import { getOrgChart } from "#lib/queries/org/get-org-chart.ts";
import { streamOrgMembers } from "#lib/queries/org/list-org-members.ts";
import type { RegisterCommands } from "../cli.ts";
import { createDateOption, createKnownOnOption } from "../date-options.ts";
import { openCollection } from "../open-collection.ts";
import { createFormatOption, type Format, printRows } from "../print.ts";

interface HeadcountOptions {
  from: string;
  to: string;
  by?: string;
  knownOn?: string;
  format: Format;
}

export const registerPeople: RegisterCommands = (program, cli) => {
  program
    .command("headcount <name>")
    .description("reconcile the headcount between two dates: hires, rehires, transfers and terminations")
    .addOption(
      createDateOption("--from", "the opening headcount is at the end of this day").makeOptionMandatory(),
    )
    .addOption(
      createDateOption("--to", "the closing headcount is at the end of this day").makeOptionMandatory(),
    )
    .option("--by <field>", "one row for each value of this field")
    .addOption(createKnownOnOption())
    .addOption(createFormatOption())
    .action(async (name: string, { from, to, by, knownOn, format }: HeadcountOptions) => {
      if (from > to) throw new FieldtrailError("input", `--from (${from}) is after --to (${to}).`);
      const context = await openCollection(cli, name, knownOn);
      const groupField = by === undefined ? undefined : findField(context.fields, by);
      const { records, openingDay } = await listBridgeRecords(context, { from, to }, groupField);
      const unknownStatuses = (await listUnknownStatuses(context)).map(({ value }) => value);
      if (unknownStatuses.length > 0)
        cli.printMessage(
          `These statuses are not understood, and count as employed: ${formatQuotedList(unknownStatuses)}. Classify them on the Display page.`,
        );
      if (openingDay > from) cli.printMessage(`History starts on ${openingDay}, so the bridge starts there.`);
      await printRows(cli, createRecordStream(BRIDGE_RECORD_KEYS, records), format);
    });

  program
    .command("org <name>")
    .description("list each employee's manager, depth and number of reports")
    .addOption(createDateOption("--as-of", "at the end of this day"))
    .addOption(createFormatOption())
    .action(async (name: string, { asOf, format }: { asOf?: string; format: Format }) => {
      const context = await openCollection(cli, name);
      if (!context.roles.manager)
        throw new FieldtrailError(
          "input",
          `${context.collection.name} has no manager field. Choose one in its display settings.`,
        );
      const chart = await getOrgChart(context, asOf);
      if (chart.problems.size > 0)
        cli.printMessage(
          `Listed without a manager, because theirs is missing, ambiguous or in a cycle: ${chart.problems.size}.`,
        );
      const header = ["entity_id", "manager_id", "depth", "direct_reports", "total_reports"];
      const rows = createPagedStream(header, async function* () {
        for await (const members of streamOrgMembers(context, chart, [...chart.keys.keys()]))
          yield members.map(({ entity, manager, depth, directReports, totalReports }) => ({
            entity_id: entity.id,
            manager_id: manager?.id ?? null,
            depth,
            direct_reports: directReports,
            total_reports: totalReports,
          }));
      });
      await printRows(cli, rows, format);
    });
};
