/** Streams rows as an XLSX workbook with one sheet (ECMA-376, SpreadsheetML). */
import { Readable } from "node:stream";
import { ZipFile } from "yazl";
import { FieldtrailError } from "#lib/errors.ts";
import type { RowStream } from "./row-stream.ts";
import { CellStyles, formatCell, HEADER_STYLE } from "./workbook-cells.ts";

/** Excel's limits, less the header row. */
export const MAX_WORKBOOK_ROWS = 1_048_575;
const MAX_WORKBOOK_COLUMNS = 16_384;

const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN_NAMESPACE = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONSHIP_NAMESPACE = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";

function formatRelationships(...parts: [type: string, target: string][]): string {
  const elements = parts.map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIP_NAMESPACE}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${elements.join("")}</Relationships>`;
}

const FIXED_PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${CONTENT_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${CONTENT_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${CONTENT_TYPE}.styles+xml"/></Types>`,
  "_rels/.rels": formatRelationships(["officeDocument", "xl/workbook.xml"]),
  "xl/_rels/workbook.xml.rels": formatRelationships(
    ["worksheet", "worksheets/sheet1.xml"],
    ["styles", "styles.xml"],
  ),
  "xl/workbook.xml": `<workbook xmlns="${MAIN_NAMESPACE}" xmlns:r="${RELATIONSHIP_NAMESPACE}">
<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`,
};

function assertWithinLimit(count: number, limit: number, noun: string): void {
  if (count <= limit) return;
  throw new FieldtrailError(
    "input",
    `An XLSX sheet holds at most ${limit.toLocaleString("en")} ${noun}. Narrow the filters, or export CSV, which has no limit.`,
  );
}

/** Rejects if `rowStream.count` exceeds the row limit. Without `count`, the returned stream fails at the limit. */
export async function streamWorkbook(rowStream: RowStream): Promise<Readable> {
  assertWithinLimit(rowStream.header.length, MAX_WORKBOOK_COLUMNS, "columns");
  assertWithinLimit((await rowStream.count?.()) ?? 0, MAX_WORKBOOK_ROWS, "rows");
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const styles = new CellStyles();
  const sheet = Readable.from(generateSheet(rowStream, styles), { objectMode: false });
  sheet.on("error", (error) => output.destroy(error));
  output.on("close", () => sheet.destroy());
  for (const [path, xml] of Object.entries(FIXED_PARTS))
    zip.addBuffer(Buffer.from(XML_DECLARATION + xml), path);
  zip.addReadStream(sheet, "xl/worksheets/sheet1.xml", { compressionLevel: 1 });
  // The styles are written last, because the cells determine which number formats exist.
  zip.addReadStreamLazy("xl/styles.xml", (provide) =>
    provide(
      null,
      Readable.from(
        [`${XML_DECLARATION}<styleSheet xmlns="${MAIN_NAMESPACE}">${styles.format()}</styleSheet>`],
        { objectMode: false },
      ),
    ),
  );
  zip.end();
  return output;
}

async function* generateSheet(rowStream: RowStream, styles: CellStyles): AsyncGenerator<string> {
  const { header } = rowStream;
  const columnNames = header.map((_, index) => formatColumnName(index));
  const formatStart = (sample: readonly [string, string][][]): string => {
    const columns = header.map((title, index) => {
      const width = Math.min(
        50,
        2 + Math.max(title.length, ...sample.map((row) => row[index]?.[0].length ?? 0)),
      );
      return `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`;
    });
    const titles = header.map((title, index) => formatCell(`${columnNames[index]}1`, title, HEADER_STYLE));
    return `${XML_DECLARATION}<worksheet xmlns="${MAIN_NAMESPACE}"><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols>${columns.join("")}</cols><sheetData><row r="1">${titles.join("")}</row>`;
  };

  let rowNumber = 1;
  for await (const rows of rowStream.typedBatches()) {
    if (rows.length === 0) continue;
    if (rowNumber === 1) yield formatStart(rows.slice(0, 200));
    assertWithinLimit(rowNumber - 1 + rows.length, MAX_WORKBOOK_ROWS, "rows");
    yield rows
      .map((row) => {
        rowNumber++;
        const cells = row.map(
          ([value, type], index) =>
            value && styles.formatTypedCell(`${columnNames[index]}${rowNumber}`, value, type),
        );
        return `<row r="${rowNumber}">${cells.join("")}</row>`;
      })
      .join("");
  }
  yield `${rowNumber === 1 ? formatStart([]) : ""}</sheetData></worksheet>`;
}

/** 0 is `A`, and 26 is `AA`. */
function formatColumnName(index: number): string {
  return (
    (index >= 26 ? formatColumnName(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26))
  );
}
