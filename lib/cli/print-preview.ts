import { describeCounts } from "#lib/ingest/result.ts";
import type { FilePreviewResult, Preview } from "#lib/sources/preview.ts";
import { formatIsoTime } from "#lib/time.ts";
import type { Cli } from "./cli.ts";
import { printNotice } from "./follow-run.ts";
import { escapeControlCharacters } from "./print.ts";

const STATUS_LABELS: Record<FilePreviewResult["status"], string> = {
  committed: "would be imported",
  unchanged: "is loaded already",
  held: "would be held for review",
  refused: "would be refused",
};
const MAX_PRINTED_FIELDS = 10;

/** Prints the result of a dry run, and sets the exit status that the import would have. */
export function printPreview(cli: Cli, { files, notices }: Preview): void {
  const writeLine = (line: string): boolean => cli.stdout.write(`${escapeControlCharacters(line)}\n`);
  for (const { file, result } of files) {
    const date = file.at === undefined ? "" : ` (${file.at === "now" ? "now" : formatIsoTime(file.at)})`;
    const replacedLabel = result.status === "committed" && result.replacedLabel;
    writeLine(
      `${file.name}${date} ${replacedLabel ? `would replace ${replacedLabel}` : STATUS_LABELS[result.status]}`,
    );
    if (result.status === "refused") {
      cli.printMessage(result.message);
      cli.setExitStatus("usage");
      continue;
    }
    writeLine(`  ${describeCounts(result.counts) || "no records"}`);
    for (const line of result.movementLines) writeLine(`  ${line}`);
    const fieldsByChangeCount = Object.entries(result.changesByField).sort(([, a], [, b]) => b - a);
    const printedFields = fieldsByChangeCount
      .slice(0, MAX_PRINTED_FIELDS)
      .map(([name, count]) => `${name} ${count.toLocaleString("en")}`);
    if (printedFields.length > 0)
      writeLine(
        `  changes by field: ${printedFields.join(", ")}${fieldsByChangeCount.length > printedFields.length ? ", …" : ""}`,
      );
    for (const notice of result.notices) printNotice(cli, notice);
    if (result.status === "held") cli.setExitStatus("held");
  }
  for (const notice of notices) printNotice(cli, notice);
  cli.printMessage("This was a dry run. Nothing has changed.");
}
