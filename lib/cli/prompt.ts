import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";

/** Reads a line from this process's terminal without echoing it. Returns "" if the user cancels. */
export async function promptForSecret(question: string): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  using terminal = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write(question);
  const answer = await terminal.question("").catch(() => "");
  process.stderr.write("\n");
  return answer;
}
