import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { runCommand } from "#lib/cli/program.ts";

/** Runs a command in this process, as the dashboard runs a forwarded command. */
export async function runTestCommand(app, args, { cwd = process.cwd(), env = {}, stdin = "" } = {}) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const output = Promise.all([text(stdout), text(stderr)]);
  const caller = {
    cwd,
    env,
    stdout,
    stderr,
    read: () => Readable.from([Buffer.from(stdin)]),
    signal: new AbortController().signal,
  };
  const code = await runCommand(args, caller, async () => app);
  stdout.end();
  stderr.end();
  const [out, err] = await output;
  return { code, stdout: out, stderr: err };
}

/** Like `runTestCommand`, but throws if the command fails. */
export async function runCheckedCommand(app, args, options = {}) {
  const result = await runTestCommand(app, args, options);
  if (result.code !== 0) throw new Error(`${args.join(" ")} exited with ${result.code}: ${result.stderr}`);
  return result;
}

/** Returns the rows of a listing command. */
export async function listCommandRows(app, ...args) {
  const { stdout } = await runCheckedCommand(app, [...args, "--format", "jsonl"]);
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
