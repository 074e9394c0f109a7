/** The text of an alert in each channel. */
import type { ExportFile } from "#lib/exports/exporter.ts";
import type { Email } from "./email.ts";
import { escapeSlackText } from "./webhook.ts";

const MAX_CELL_LENGTH = 200;
/** Slack truncates a longer message. */
const MAX_SLACK_LENGTH = 39_000;

export interface Alert extends Pick<ExportFile, "describeRow"> {
  view: { id: string; name: string; collection: string; url: string };
  /** Where the recipient unsubscribes. */
  settingsUrl: string;
  newRowCount: number;
  warning?: string;
  /** `warning` is the reason. */
  isPaused?: boolean;
  /** The first new rows, keyed by the headers of the export. Undefined unless the subscription includes rows. */
  rows?: Record<string, string>[];
}

function formatSummary({ view, newRowCount, isPaused }: Alert): string {
  if (newRowCount === 0) return `${view.name}: ${isPaused ? "the alert is paused" : "a field is missing"}`;
  return `${view.name}: ${newRowCount.toLocaleString("en")} new ${newRowCount === 1 ? "row" : "rows"}`;
}

function formatLead(alert: Alert): string {
  return `${formatSummary(alert)} in ${alert.view.collection}.${alert.warning ? ` ${alert.warning}` : ""}`;
}

/** Matches `header:value` of the cells that only a program needs. */
const OMITTED_CELL = /^(field_name:|time:(stated|observed)$)/;

/** Formats `changed_at` and `2024-03-09T00:00:00.000Z` as `changed at: 2024-03-09`. */
function formatCell([header, value]: [string, string]): string {
  const [, day, clock] = /^([\d-]{10})T(\d\d:\d\d):[\d.]+Z$/.exec(value) ?? [];
  const text = day ? `${day}${clock === "00:00" ? "" : ` ${clock} UTC`}` : value;
  const label = header === "entity_id" ? "id" : header.replaceAll("_", " ");
  return `${label}: ${text}`;
}

function formatCells(row: Record<string, string>): string {
  return Object.entries(row)
    .filter(([header, value]) => value && !OMITTED_CELL.test(`${header}:${value}`))
    .map(formatCell)
    .join("; ");
}

function truncateCell(text: string): string {
  return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH).toWellFormed()}…` : text;
}

/** One line per row, so that a value with a line break cannot imitate other content. */
function formatRowLines({ rows, newRowCount, describeRow = formatCells }: Alert): string[] {
  if (!rows) return [];
  const lines = rows.map((row) => {
    const cells = Object.entries(row).map(([header, value]) => [header, truncateCell(value)]);
    return `- ${describeRow(Object.fromEntries(cells))}`.replace(/[\s\p{Cc}]+/gu, " ");
  });
  const omittedCount = newRowCount - rows.length;
  return omittedCount > 0 ? [...lines, `and ${omittedCount.toLocaleString("en")} more`] : lines;
}

export function formatAlertEmail(alert: Alert): Pick<Email, "subject" | "text"> {
  const paragraphs = [
    formatLead(alert),
    ...formatRowLines(alert),
    `Open the view: ${alert.view.url}`,
    `Change or end this alert: ${alert.settingsUrl}`,
  ];
  return { subject: `Fieldtrail: ${formatSummary(alert)}`, text: `${paragraphs.join("\n\n")}\n` };
}

export function formatSlackPayload(alert: Alert): object {
  const lines = [formatLead(alert), alert.view.url, ...formatRowLines(alert)];
  return {
    text: escapeSlackText(lines.join("\n")).slice(0, MAX_SLACK_LENGTH),
    mrkdwn: false,
    unfurl_links: false,
  };
}

export function formatWebhookPayload({ view, newRowCount, warning, rows }: Alert, sentAt: number): object {
  return {
    type: newRowCount > 0 ? "view.rows_added" : "view.warning",
    timestamp: new Date(sentAt).toISOString(),
    data: { view, new_row_count: newRowCount, warning, rows },
  };
}
