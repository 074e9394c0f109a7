import { InvalidArgumentError, Option } from "commander";
import { commandLine } from "#lib/auth/viewer.ts";
import { getRetentionYears, retentionYearsSchema, setRetentionYears } from "#lib/erasure/retention.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { createRecordStream } from "#lib/exports/row-stream.ts";
import { listExpiredLeavers } from "#lib/queries/entities/list-expired-leavers.ts";
import { formatIsoDate } from "#lib/time.ts";
import type { RegisterCommands } from "../cli.ts";
import { openCollection } from "../open-collection.ts";
import { createFormatOption, type Format, printRows } from "../print.ts";

function parseYears(text: string): number {
  const { data, error } = retentionYearsSchema.safeParse(text);
  if (error) throw new InvalidArgumentError(error.issues[0]?.message ?? "");
  return data;
}

export const registerRetention: RegisterCommands = (program, cli) => {
  program
    .command("retention <name>")
    .description("list the leavers that a retention rule erases, and turn the rule on or off")
    .option("--years <count>", "erase leavers this many years after they left", parseYears)
    .option("--yes", "turn the rule on; the dashboard then applies it every hour")
    .addOption(new Option("--off", "turn the rule off").conflicts(["years", "yes"]))
    .addOption(createFormatOption())
    .action(
      async (name: string, options: { years?: number; yes?: boolean; off?: boolean; format: Format }) => {
        const app = await cli.openApp();
        if (options.off) await setRetentionYears(app, commandLine, name, undefined);
        const currentYears = getRetentionYears(app, commandLine, name);
        const years = options.years ?? currentYears;
        if (!years && options.yes) throw new FieldtrailError("input", "Give --years to turn the rule on.");
        if (!years) return cli.printMessage("The retention rule is off. Preview one with --years.");

        const leavers = await listExpiredLeavers(await openCollection(cli, name), years);
        const records = leavers.map(({ id, left_at }) => ({
          entity_id: id,
          left_on: formatIsoDate(left_at),
        }));
        await printRows(cli, createRecordStream(["entity_id", "left_on"], records), options.format);
        if (options.yes) await setRetentionYears(app, commandLine, name, years);
        const count = `${leavers.length} ${leavers.length === 1 ? "record" : "records"}`;
        cli.printMessage(
          options.yes || years === currentYears
            ? `The rule is on: leavers are erased after ${years} ${years === 1 ? "year" : "years"}, starting with ${count}.`
            : `The rule would permanently erase ${count}. Add --yes to turn it on.`,
        );
      },
    );
};
