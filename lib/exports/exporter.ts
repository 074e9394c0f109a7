import type { QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import type { RowStream } from "./row-stream.ts";

export interface ExportFile extends RowStream {
  /** The dates that the rows are about, for the file name. The default is today. */
  dates?: (string | null | undefined)[];
  /** The headers that identify a row, by which an alert tells new rows from known ones. The default is all. */
  keyColumns?: readonly string[];
  /** Returns a row, keyed by header, as a sentence for an alert. The default lists its cells. */
  describeRow?(row: Readonly<Record<string, string>>): string;
}

interface ExportRequest {
  services: QueryServices;
  /** An ISO time that alerts set. The file may then repeat rows, and omit those recorded and effective earlier. */
  since?: string;
}

/** Exports a page. `query` is the page's query string plus the parameters of its `ExportMenu`. */
export type Exporter = (
  context: QueryContext,
  query: URLSearchParams,
  request: ExportRequest,
) => ExportFile | Promise<ExportFile>;
