import { Readable } from "node:stream";
import type { RowStream } from "#lib/exports/row-stream.ts";
import { streamWorkbook } from "#lib/exports/workbook.ts";

const TYPES = {
  csv: "text/csv; charset=utf-8",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};
export type Format = keyof typeof TYPES;

/** Without a byte order mark, Excel decodes UTF-8 with the system code page. */
const BYTE_ORDER_MARK = "\uFEFF";

async function* generateCsv(rowStream: RowStream): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK;
  yield* rowStream.csv();
}

/** Streams with backpressure. An error aborts the connection, so a truncated file cannot appear complete. */
export async function createDownloadResponse(
  rowStream: RowStream,
  format: Format,
  title: string,
): Promise<Response> {
  const name = `${title.replace(/[^\p{L}\p{N}]+/gu, "-")}.${format}`;
  const file =
    format === "csv"
      ? Readable.from(generateCsv(rowStream), { objectMode: false })
      : await streamWorkbook(rowStream);
  const body = Readable.toWeb(file, { strategy: { highWaterMark: 1 } }) as ReadableStream;
  return new Response(body, {
    headers: {
      "Content-Type": TYPES[format],
      "Content-Disposition": `attachment; filename="${name.replace(/[^\w.-]/g, "_")}"; filename*=UTF-8''${encodeURIComponent(name)}`,
    },
  });
}
