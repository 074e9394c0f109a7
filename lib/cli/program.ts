import { Command, CommanderError, Help, type Option } from "commander";
import { isExpectedError, toUserError } from "#lib/errors.ts";
import type { AppContext } from "#lib/server/app-context.ts";
import packageJson from "../../package.json" with { type: "json" };
import { type Caller, type Cli, EXIT_CODES, type ExitStatus, type RegisterCommands } from "./cli.ts";
import { registerAudit } from "./commands/audit.ts";
import { registerBackup } from "./commands/backup.ts";
import { registerDemo } from "./commands/demo.ts";
import { registerEntity } from "./commands/entity.ts";
import { registerErase } from "./commands/erase.ts";
import { registerField } from "./commands/field.ts";
import { registerHistory } from "./commands/history.ts";
import { registerImport } from "./commands/import.ts";
import { registerPeople } from "./commands/people.ts";
import { registerQuality } from "./commands/quality.ts";
import { registerRetention } from "./commands/retention.ts";
import { registerRuns } from "./commands/runs.ts";
import { registerServe } from "./commands/serve.ts";
import { registerSource } from "./commands/source.ts";
import { registerToken } from "./commands/token.ts";
import { registerUser } from "./commands/user.ts";
import { toExitStatus } from "./follow-run.ts";
import { escapeControlCharacters } from "./print.ts";

/** By heading in `--help`. */
const COMMAND_GROUPS: Record<string, readonly RegisterCommands[]> = {
  "Start:": [registerServe, registerDemo],
  "Load data:": [registerImport, registerField, registerEntity, registerSource, registerRuns],
  "Read history:": [registerHistory, registerPeople, registerQuality],
  "Control access:": [registerUser, registerToken, registerAudit],
  "Erase and back up:": [registerErase, registerRetention, registerBackup],
};

const HELP_FOOTER = `
<name> is a source, or one of its collections if it has several. "source list" shows both.`;

/** Commander's own description does not say that an option is required. */
function describeOption(this: Help, option: Option): string {
  return Help.prototype.optionDescription.call(this, option) + (option.mandatory ? " (required)" : "");
}

export function createProgram(cli: Cli): Command {
  const program = new Command("fieldtrail")
    .description("A self-hosted dashboard for field history.")
    .version(packageJson.version)
    .exitOverride()
    .configureHelp({ optionDescription: describeOption })
    .showHelpAfterError("Add --help for usage.")
    .configureOutput({
      writeOut: (text) => cli.stdout.write(text),
      writeErr: (text) => cli.stderr.write(text),
    });
  for (const [heading, group] of Object.entries(COMMAND_GROUPS)) {
    program.commandsGroup(heading);
    for (const register of group) register(program, cli);
  }
  return program.commandsGroup("Help:").helpCommand(true).addHelpText("after", HELP_FOOTER);
}

/** Runs one command and returns its exit code. Unexpected errors are thrown. */
export async function runCommand(
  args: readonly string[],
  caller: Caller,
  open: () => Promise<AppContext>,
): Promise<number> {
  const results = new Set<ExitStatus>(["done"]);
  const cleanups = new AsyncDisposableStack();
  const cli: Cli = {
    ...caller,
    commandName: args[0],
    runCommand,
    defer: (cleanup) => cleanups.defer(cleanup),
    openApp: open,
    printMessage: (message) => caller.stderr.write(`${escapeControlCharacters(message)}\n`),
    setExitStatus: (result) => results.add(result),
  };
  try {
    await createProgram(cli)
      .parseAsync(args, { from: "user" })
      .finally(() => cleanups.disposeAsync());
  } catch (thrown) {
    const error = toUserError(thrown);
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT_CODES.done : EXIT_CODES.usage;
    if (!isExpectedError(error)) throw error;
    cli.printMessage(error.message);
    cli.setExitStatus(toExitStatus(error.code));
  }
  return EXIT_CODES[
    (Object.keys(EXIT_CODES) as ExitStatus[]).find((result) => results.has(result)) ?? "done"
  ];
}
