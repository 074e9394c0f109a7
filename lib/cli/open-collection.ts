import { commandLine } from "#lib/auth/viewer.ts";
import { openQueryContext, type QueryContext } from "#lib/queries/query-context.ts";
import type { Cli } from "./cli.ts";

export async function openCollection(cli: Cli, name: string, knownOn?: string): Promise<QueryContext> {
  const context = await openQueryContext(await cli.openApp(), commandLine, name, { knownOn });
  if (context.knownOn && context.isEmpty)
    cli.printMessage(`Nothing was known on ${knownOn}: the first sync or import of ${name} was later.`);
  if (context.isBehind)
    cli.printMessage(
      `History is behind the stored data. Run \`sync ${context.collection.source}\` to update it.`,
    );
  context.audit.begin({ action: "read", detail: `${cli.commandName} command` });
  cli.defer(() => context.audit.finish());
  return context;
}
