import { commandLine } from "#lib/auth/viewer.ts";

import type { RegisterCommands } from "../cli.ts";
import { followRun } from "../follow-run.ts";

export const registerDemo: RegisterCommands = (program, cli) => {
  program
    .command("demo")
    .description('load a generated company with years of history, as the source "demo"')
    .action(async () => {
      const { startDemo } = await import("#lib/sources/demo.ts");
      await followRun(cli, startDemo(await cli.openApp(), commandLine));
    });
};
