/** Reads JSON Lines that Fieldtrail or ClickHouse wrote. Imported files have their own reader. */
const NEWLINE = 0x0a;

/** Regroups `chunks` into blocks that end at a line end. Throws if the input ends within a line. */
export async function* readLineBlocks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let remainder: Uint8Array[] = [];
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield Buffer.concat([...remainder, chunk.subarray(0, end)]);
      remainder = [];
    }
    if (end < chunk.length) remainder.push(chunk.subarray(end));
  }
  if (remainder.length > 0) throw new Error("The last line is incomplete.");
}

/** Parses a block in which every line ends with a newline. */
export function parseJsonLines<Row = unknown>(block: Buffer): Row[] {
  const lines = block.toString().split("\n");
  lines.pop();
  return lines.map((line) => JSON.parse(line) as Row);
}

/** Yields the parsed lines of `chunks` in batches. */
export async function* readJsonLines<Row>(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Row[]> {
  for await (const block of readLineBlocks(chunks)) yield parseJsonLines<Row>(block);
}
