import type { Command } from "commander";
import { commandLine } from "#lib/auth/viewer.ts";
import {
  type ConnectorManifest,
  describeCredentials,
  hasCredentialInput,
  listSettings,
} from "#lib/connectors/manifest.ts";
import { listAddableConnectors } from "#lib/connectors/registry.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { createRecordStream } from "#lib/exports/row-stream.ts";
import { connectSource, reconfigureSource, testSource } from "#lib/sources/connections.ts";
import { updateDisplaySettings } from "#lib/sources/display.ts";
import { getSource, getSourceCollections, listSources } from "#lib/sources/registry.ts";
import { startSourceRemoval } from "#lib/sources/sources.ts";
import { parseTimeZone } from "#lib/time.ts";
import type { Cli, RegisterCommands } from "../cli.ts";
import { createConfirmationOption, requireConfirmation } from "../confirmation.ts";
import { followRun } from "../follow-run.ts";
import { createFormatOption, type Format, printRows } from "../print.ts";
import { addSettingOptions } from "../setting-options.ts";

type SettingOptions = Record<string, unknown>;

function getConnectionInput({ env, cwd, signal }: Cli) {
  return { credentials: { origin: "environment", values: env }, workingDirectory: cwd, signal } as const;
}

function registerAdd(parent: Command, cli: Cli, kind: string, manifest: ConnectorManifest): void {
  const variables = describeCredentials(manifest, "environment");
  const credentialsHelp = `, with ${manifest.allowsAnonymousAccess ? "any " : ""}credentials in ${variables}`;
  const command = parent
    .command(`${kind} <name>`)
    .description(manifest.description + (variables && credentialsHelp));
  addSettingOptions(command, listSettings(manifest)).action(
    async (name: string, settings: SettingOptions) => {
      const input = { ...getConnectionInput(cli), kind, name, settings, skipTest: manifest.skipsTestOnAdd };
      const { source, summary } = await connectSource(await cli.openApp(), commandLine, input);
      if (summary) cli.printMessage(summary);
      const names = getSourceCollections(source).map((collection) => `"${collection.name}"`);
      cli.printMessage(`Added ${names.join(", ")}. Run \`sync\` to read the data.`);
    },
  );
}

function registerSet(parent: Command, cli: Cli, kind: string, manifest: ConnectorManifest): void {
  const optionalSettings = listSettings(manifest)
    .filter(({ isImmutable }) => !isImmutable)
    .map((setting) => ({ ...setting, isRequired: false, defaultValue: undefined }));
  const command = parent.command(`${kind} <name>`).description(`change a source of kind ${kind}`);
  if (manifest.authenticationMethods)
    command.option(
      "--credentials",
      `replace the credentials with ${describeCredentials(manifest, "environment")}`,
    );
  addSettingOptions(command, optionalSettings).action(
    async (name: string, { credentials: replacesCredentials, ...settings }: SettingOptions) => {
      const app = await cli.openApp();
      const actualKind = getSource(app, name).kind;
      if (actualKind !== kind)
        throw new FieldtrailError("input", `"${name}" is a source of kind ${actualKind}, not ${kind}.`);
      const { credentials, ...input } = getConnectionInput(cli);
      if (replacesCredentials && !hasCredentialInput(manifest, credentials))
        throw new FieldtrailError("input", `Set ${describeCredentials(manifest, "environment")}.`);
      const summary = await reconfigureSource(app, commandLine, name, {
        ...input,
        settings,
        credentials: replacesCredentials ? credentials : undefined,
      });
      if (summary) cli.printMessage(summary);
      cli.printMessage(`Saved "${name}".`);
    },
  );
}

export const registerSource: RegisterCommands = (program, cli) => {
  const source = program.command("source").description("add, change, test, list and remove sources");
  const addCommand = source.command("add").description("connect a source");
  const setCommand = source
    .command("set")
    .description(
      "change a source's settings or credentials if they pass a connection test, and keep its history",
    );
  for (const [kind, manifest] of listAddableConnectors()) {
    registerAdd(addCommand, cli, kind, manifest);
    registerSet(setCommand, cli, kind, manifest);
  }

  source
    .command("test <name>")
    .description("test a source's connection, and store nothing")
    .action(async (name: string) => {
      cli.printMessage(await testSource(await cli.openApp(), commandLine, name, { signal: cli.signal }));
    });

  source
    .command("time-zone <name> <zone>")
    .description("set a collection's time zone, such as Europe/Berlin")
    .action(async (name: string, zone: string) => {
      const timeZone = parseTimeZone(zone);
      await updateDisplaySettings(await cli.openApp(), commandLine, name, { timeZone });
      cli.printMessage(`The time zone of "${name}" is ${timeZone}.`);
    });

  source
    .command("list")
    .description("list the sources and their collections")
    .addOption(createFormatOption())
    .action(async ({ format }: { format: Format }) => {
      const records = listSources(await cli.openApp()).map((record) => ({
        name: record.name,
        kind: record.kind,
        collections: getSourceCollections(record).map(({ name }) => name),
      }));
      await printRows(cli, createRecordStream(["name", "kind", "collections"], records), format);
    });

  source
    .command("remove <name>")
    .description("delete a source and all its history")
    .addOption(createConfirmationOption())
    .action(async (name: string, options: { yes?: boolean }) => {
      requireConfirmation(options, `all history of "${name}"`);
      await followRun(cli, startSourceRemoval(await cli.openApp(), commandLine, name));
    });
};
