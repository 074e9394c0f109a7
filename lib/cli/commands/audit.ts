import { Option } from "commander";
import { AUDIT_ACTIONS } from "#lib/audit/actions.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { type AuditFilter, streamAuditEntries } from "#lib/queries/list-audit-entries.ts";
import type { RegisterCommands } from "../cli.ts";
import { createFormatOption, type Format, printRows } from "../print.ts";

export const registerAudit: RegisterCommands = (program, cli) => {
  program
    .command("audit")
    .description("list the audit log, newest first")
    .option("--actor <email>", "of one user")
    .addOption(new Option("--action <action>", "of one kind").choices(Object.keys(AUDIT_ACTIONS)))
    .option("--source <name>", "of one source or collection")
    .option("--entity <id>", "about one record, even an erased one")
    .option("--field <field>", "reads of one restricted field")
    .option("--since <date>", "from the start of this UTC day")
    .option("--until <date>", "to the end of this UTC day")
    .addOption(createFormatOption())
    .action(async (options: AuditFilter & { source?: string; entity?: string; format: Format }) => {
      const filter = { ...options, target: options.source, record: options.entity };
      await printRows(
        cli,
        await streamAuditEntries(await cli.openApp(), commandLine, filter),
        options.format,
      );
    });
};
