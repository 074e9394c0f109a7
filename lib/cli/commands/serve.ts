import { InvalidArgumentError } from "commander";
import type { RegisterCommands } from "../cli.ts";

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

export const registerServe: RegisterCommands = (program, cli) => {
  program
    .command("serve")
    .description("run the dashboard")
    .option("--port <port>", "the port to listen on", parsePort, 3000)
    .option("--host <host>", "the address to listen on", "127.0.0.1")
    .option("--dev", "compile pages on demand, for development in a checkout")
    .action(async (options: { port: number; host: string; dev?: boolean }) => {
      const { serve } = await import("#lib/server/serve.ts");
      await serve(cli, options);
    });
};
