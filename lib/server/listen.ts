/** The port opens before the database, so that an outage at start-up is reported to clients. */

import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Cli } from "#lib/cli/cli.ts";
import { isUnreachable } from "#lib/clickhouse/errors.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { describeSystemError } from "#lib/system-errors.ts";
import type { AppContext } from "./app-context.ts";
import { sendOutageResponse } from "./outage.ts";

const RETRY_DELAY_MS = 1000;

/** Responds to every request with the outage page until `setRequestListener` is called. */
export async function startHttpServer(port: number, host: string): Promise<Server> {
  // A large upload may exceed Node's default timeout of five minutes.
  const server = createServer({ requestTimeout: 0 }, sendOutageResponse).listen(port, host);
  await once(server, "listening").catch((cause: NodeJS.ErrnoException) => {
    const message = `Cannot listen on ${host}:${port} (${describeSystemError(cause)}). Choose another --port or --host.`;
    throw new FieldtrailError("input", message, { cause });
  });
  return server;
}

export function setRequestListener(server: Server, listener: RequestListener): void {
  server.off("request", sendOutageResponse).on("request", listener);
}

/** Retries while the database is unreachable. Throws if it rejects the connection. */
export async function openWhenReachable(cli: Cli, server: Server): Promise<AppContext> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await cli.openApp();
    } catch (error) {
      if (!cli.env.CLICKHOUSE_URL || !isUnreachable(error) || cli.signal.aborted) {
        server.close();
        throw error;
      }
      if (attempt === 0)
        cli.printMessage("The ClickHouse server in CLICKHOUSE_URL is unreachable. Waiting for it…");
      await sleep(RETRY_DELAY_MS);
    }
  }
}
