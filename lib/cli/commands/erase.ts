import { commandLine } from "#lib/auth/viewer.ts";
import { readmitEntity, startErasure, startPurge } from "#lib/erasure/erase.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { RegisterCommands } from "../cli.ts";
import { createConfirmationOption, requireConfirmation } from "../confirmation.ts";
import { followRun } from "../follow-run.ts";

export const registerErase: RegisterCommands = (program, cli) => {
  program
    .command("erase <name> <id>")
    .description("delete one person from the disk, and prevent later syncs from importing them again")
    .addOption(createConfirmationOption())
    .action(async (name: string, id: string, options: { yes?: boolean }) => {
      requireConfirmation(options, "the record and all its history");
      const app = await cli.openApp();
      const { listLinkedCommands } = await import("../linked-erasures.ts");
      const commands = await listLinkedCommands(app, name, id);
      await followRun(cli, startErasure(app, commandLine, name, id));
      for (const command of commands)
        cli.printMessage(`A linked record remains. To erase it too: ${command}`);
    });

  program
    .command("subject-access <name> <id>")
    .description("print everything that is stored about one person, as JSON")
    .action(async (name: string, id: string) => {
      const { exportSubjectData } = await import("#lib/erasure/subject-access.ts");
      cli.stdout.write(await exportSubjectData(await cli.openApp(), commandLine, name, id));
    });

  program
    .command("readmit <name> [id]")
    .description("allow later syncs to import an erased id again")
    .option("--all", "every id that was erased from the collection")
    .action(async (name: string, id: string | undefined, { all = false }: { all?: boolean }) => {
      if (all === (id !== undefined)) throw new FieldtrailError("input", "Give either an id or --all.");
      await readmitEntity(await cli.openApp(), commandLine, name, id);
      cli.printMessage("Readmitted. What was erased stays erased, unless a source sends it again.");
    });

  program
    .command("purge <name> <field>")
    .description("delete the stored values of a blocked field from the disk")
    .addOption(createConfirmationOption())
    .action(async (name: string, field: string, options: { yes?: boolean }) => {
      requireConfirmation(options, "every stored value of the field");
      await followRun(cli, startPurge(await cli.openApp(), commandLine, name, field));
    });
};
