import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { type Caller, EXIT_CODES } from "#lib/cli/cli.ts";
import { type Chunk, getSocketPath, type Reply, receiveMessages, sendMessage } from "./ipc-protocol.ts";

/** Returns a connection to the dashboard that runs on this data directory, if any. */
export function connectIpcSocket(dataDirectory: string): Promise<Socket | undefined> {
  const socket = connect(getSocketPath(dataDirectory));
  return once(socket, "connect").then(
    () => socket,
    () => undefined,
  );
}

/** Runs a command in the dashboard's process for `caller`, and returns its exit code. */
export async function forwardCommand(
  socket: Socket,
  args: readonly string[],
  caller: Caller,
): Promise<number> {
  const { cwd, env, columns, signal } = caller;
  socket.on("error", () => undefined);
  signal.addEventListener("abort", () => void sendMessage(socket, { type: "abort" }));
  await sendMessage(socket, {
    type: "run",
    args,
    cwd,
    env,
    columns,
    canPrompt: Boolean(caller.promptForSecret),
  });
  const inputs = new Map<string, AsyncIterator<Uint8Array>>();
  for await (const reply of receiveMessages<Reply>(socket)) {
    if (reply.type === "exit") return reply.code;
    if (reply.type === "prompt") {
      const secret = (await caller.promptForSecret?.(reply.question)) ?? "";
      await sendMessage(socket, { type: "chunk", base64: Buffer.from(secret).toString("base64") });
      continue;
    }
    if (reply.type === "read") {
      const input = inputs.getOrInsertComputed(reply.path, (path) =>
        caller.read(path)[Symbol.asyncIterator](),
      );
      // Not awaited: the pipe may never produce data, and the command may end first.
      void readNextChunk(input).then((chunk) => sendMessage(socket, chunk));
      continue;
    }
    const failure = await new Promise((resolve) =>
      caller[reply.type].write(Buffer.from(reply.base64, "base64"), resolve),
    );
    // EPIPE means that the reader closed the pipe, as with `| head`.
    if (failure)
      return (failure as NodeJS.ErrnoException).code === "EPIPE" ? EXIT_CODES.done : EXIT_CODES.failed;
  }
  caller.stderr.write("The dashboard stopped before the command ended. `runs` shows its status.\n");
  return EXIT_CODES.failed;
}

function readNextChunk(input: AsyncIterator<Uint8Array>): Promise<Chunk> {
  return input.next().then(
    ({ done, value }) => ({
      type: "chunk",
      base64: done ? undefined : Buffer.from(value).toString("base64"),
    }),
    ({ code = "EIO" }: NodeJS.ErrnoException) => ({ type: "chunk", failure: code }),
  );
}
