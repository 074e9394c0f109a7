import { once } from "node:events";
import { chmod, rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type CommandRunner, EXIT_CODES } from "#lib/cli/cli.ts";
import { toLogFields } from "#lib/log.ts";
import type { AppContext } from "./app-context.ts";
import {
  type Chunk,
  getSocketPath,
  type Reply,
  type Request,
  receiveMessages,
  sendMessage,
} from "./ipc-protocol.ts";

/** Limits how long a stalled caller can delay shutdown. */
const SHUTDOWN_TIMEOUT_MS = 3000;

/** Returns a stop function, which aborts the running commands and waits until their callers are notified. */
export async function startIpcServer(
  app: AppContext,
  runCommand: CommandRunner,
): Promise<() => Promise<void>> {
  const path = getSocketPath(app.settings.dataDirectory);
  // This process holds the directory lock, so an existing socket file is stale.
  await rm(path, { force: true });
  const connections = new Set<AbortController>();
  const server = createServer((socket) => {
    const controller = new AbortController();
    connections.add(controller);
    void handleConnection(app, runCommand, socket, controller).finally(() => connections.delete(controller));
  }).listen(path);
  await once(server, "listening");
  await chmod(path, 0o600);
  return async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    // Closed first, so that the runs end as interrupted instead of cancelled.
    const runsClosed = app.runs.close();
    for (const controller of connections) controller.abort();
    await Promise.race([closed, runsClosed.then(() => sleep(SHUTDOWN_TIMEOUT_MS))]);
  };
}

async function handleConnection(
  app: AppContext,
  runCommand: CommandRunner,
  socket: Socket,
  controller: AbortController,
): Promise<void> {
  let resolveChunk: ((chunk: Chunk) => void) | undefined;
  controller.signal.addEventListener("abort", () => resolveChunk?.({ type: "chunk", failure: "ECANCELED" }));
  /** Returns undefined at the end of the input. */
  const requestInput = async (request: Reply): Promise<Buffer | undefined> => {
    controller.signal.throwIfAborted();
    const { base64, failure } = await new Promise<Chunk>((resolve) => {
      resolveChunk = resolve;
      void sendMessage(socket, request);
    });
    if (failure) throw Object.assign(new Error("The caller's input could not be read."), { code: failure });
    return base64 === undefined ? undefined : Buffer.from(base64, "base64");
  };
  async function* readInput(path: string): AsyncGenerator<Uint8Array> {
    for (;;) {
      const bytes = await requestInput({ type: "read", path });
      if (!bytes) return;
      yield bytes;
    }
  }
  const promptCaller = async (question: string): Promise<string> =>
    String((await requestInput({ type: "prompt", question })) ?? "");
  const createOutputStream = (type: "stdout" | "stderr"): Writable =>
    new Writable({
      write(chunk: Buffer, _, done) {
        const sent = sendMessage(socket, { type, base64: chunk.toString("base64") });
        // Waits only when the socket buffer is full, so that stdout and stderr stay in order.
        if (socket.writableNeedDrain || !socket.writable) void sent.then(() => done());
        else done();
      },
    });

  const handleRunRequest = async ({
    type,
    args,
    canPrompt,
    ...terminal
  }: Extract<Request, { type: "run" }>): Promise<void> => {
    const [stdout, stderr] = [createOutputStream("stdout"), createOutputStream("stderr")];
    const promptForSecret = canPrompt ? promptCaller : undefined;
    const caller = {
      ...terminal,
      stdout,
      stderr,
      read: readInput,
      promptForSecret,
      signal: controller.signal,
    };
    const code = await runCommand(args, caller, async () => app).catch((error: unknown) => {
      app.log.error(toLogFields(error), "A command failed with an unexpected error");
      stderr.write("An unexpected error stopped the command. The dashboard's log has its stack trace.\n");
      return EXIT_CODES.failed;
    });
    await Promise.allSettled([finished(stdout.end()), finished(stderr.end())]);
    await sendMessage(socket, { type: "exit", code });
    socket.end();
  };

  socket.on("error", () => controller.abort());
  for await (const request of receiveMessages<Request>(socket)) {
    if (request.type === "run") void handleRunRequest(request);
    else if (request.type === "chunk") resolveChunk?.(request);
    else controller.abort();
  }
  controller.abort();
}
