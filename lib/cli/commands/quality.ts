import { Option } from "commander";
import { CHECKS, type Check } from "#lib/quality/finding.ts";
import type { RegisterCommands } from "../cli.ts";
import { openCollection } from "../open-collection.ts";
import { createFormatOption, type Format, printRows } from "../print.ts";

export const registerQuality: RegisterCommands = (program, cli) => {
  program
    .command("quality <name>")
    .description("list the findings of the data quality checks")
    .addOption(new Option("--check <check>", "only the findings of this check").choices(CHECKS))
    .option("--dismissed", "the dismissed findings instead of the open ones")
    .addOption(createFormatOption())
    .action(
      async (name: string, { format, ...filter }: { check?: Check; dismissed?: boolean; format: Format }) => {
        const { streamFindings } = await import("#lib/quality/stream-findings.ts");
        await printRows(
          cli,
          streamFindings(await cli.openApp(), await openCollection(cli, name), filter),
          format,
        );
      },
    );
};
