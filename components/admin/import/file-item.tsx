import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "#components/ui/badge.tsx";
import { Button } from "#components/ui/button.tsx";
import { inputClass } from "#components/ui/form-field.tsx";
import { formatCount } from "#components/ui/format.ts";
import type { Tone } from "#components/ui/tone.ts";
import type { FileOptions } from "#lib/connectors/files/index.ts";
import type { IngestResult } from "#lib/ingest/result.ts";
import type { DryRunResult, FilePreviewResult } from "#lib/sources/preview.ts";
import { formatIsoDate } from "#lib/time.ts";
import { describeRejectedRows, describeVisibleCounts } from "../run-details.tsx";
import { type FileInspection, FileSample } from "./file-sample.tsx";
import { removeFileNamePrefix, removeFlagAdvice } from "./messages.ts";
import { OptionChoice, type SetOptions } from "./option-fields.tsx";
import type { Upload } from "./use-uploads.ts";

const STATUS_BADGES: Record<FilePreviewResult["status"], [Tone, string]> = {
  committed: ["good", "Ready"],
  unchanged: ["neutral", "Already loaded"],
  held: ["warn", "Would be held"],
  refused: ["bad", "Refused"],
};

interface Props {
  upload: Upload;
  inspection?: FileInspection;
  result?: FilePreviewResult;
  options: FileOptions;
  /** Whether the sample rows are initially expanded. */
  isInitiallyExpanded: boolean;
  onOptions: SetOptions;
  onDate(date: string): void;
  onRemove(): void;
  onReplace(): void;
}

export function FileItem({
  upload,
  inspection,
  result,
  options,
  isInitiallyExpanded,
  onOptions,
  onDate,
  onRemove,
  onReplace,
}: Props): ReactNode {
  const [isExpanded, setIsExpanded] = useState<boolean>();
  const showSample = isExpanded ?? isInitiallyExpanded;
  const { name, size, sent, token, error } = upload;
  const [tone, status] = result || error ? STATUS_BADGES[result?.status ?? "refused"] : [];
  return (
    <li className="grid grid-cols-1 gap-1.5 px-3 py-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        {!options.atColumn && !options.snapshotColumn && (
          <input
            type="date"
            aria-label={`Date of ${name}`}
            max="9999-12-31"
            className={inputClass}
            value={upload.date ?? (inspection?.at === undefined ? "" : formatIsoDate(inspection.at))}
            onChange={(event) => onDate(event.target.value)}
          />
        )}
        <span className="wrap-anywhere font-medium">{name}</span>
        <span className="text-muted text-xs tabular-nums">{formatSize(size)}</span>
        {!token && !error && (
          <progress aria-label={`Uploading ${name}`} value={sent} className="h-2 w-32 accent-accent" />
        )}
        {status && <Badge tone={tone}>{status}</Badge>}
        {result && result.status !== "refused" && <Counts {...result} />}
        <span className="ml-auto flex">
          {inspection?.sample && (
            <Button
              tone="ghost"
              aria-label={`Sample of ${name}`}
              aria-expanded={showSample}
              onClick={() => setIsExpanded(!showSample)}
            >
              Sample
            </Button>
          )}
          <Button tone="ghost" aria-label={`Remove ${name}`} onClick={onRemove}>
            <X aria-hidden />
          </Button>
        </span>
      </div>
      {error && <p className="text-bad">{error}</p>}
      {result?.status === "refused" && (
        <p className="wrap-anywhere text-bad">{removeFlagAdvice(result.message)}</p>
      )}
      {result?.status === "refused" && result.resolution && (
        <div className="max-w-xs">
          <OptionChoice {...result.resolution} options={options} onChange={onOptions} />
        </div>
      )}
      {result?.status === "refused" && result.needsReplace && (
        <Button className="justify-self-start" onClick={onReplace}>
          Replace dates already loaded
        </Button>
      )}
      {result?.status === "committed" && result.replacedLabel && (
        <p className="wrap-anywhere text-warn">
          Replaces {result.replacedLabel}, which is loaded for this date. Undo brings that back.
        </p>
      )}
      {result && result.status !== "refused" && <Details name={name} {...result} />}
      {showSample && inspection && <FileSample name={name} idColumns={options.id} {...inspection} />}
    </li>
  );
}

/** The number of files per preview status, so that one refusal in a long list is noticed. */
export function StatusSummary({ statuses }: { statuses: readonly FilePreviewResult["status"][] }): ReactNode {
  return (
    <span className="flex flex-wrap gap-2">
      {Object.entries(STATUS_BADGES).map(([status, [tone, label]]) => {
        const count = statuses.filter((other) => other === status).length;
        return (
          count > 0 && (
            <Badge key={status} tone={tone}>
              {count} {label.toLowerCase()}
            </Badge>
          )
        );
      })}
    </span>
  );
}

function formatSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function Counts({ counts, status }: IngestResult): ReactNode {
  const { joined, left, returned, initial, changed, removed } = counts;
  const hasChanges = joined + left + returned + initial + changed + removed > 0;
  return (
    <span className="grow basis-48 text-muted tabular-nums">
      {describeVisibleCounts(counts) || "No records"}
      {!hasChanges && status === "committed" && ", no changes"}
    </span>
  );
}

function Details({
  name,
  movementLines,
  changesByField,
  notices,
}: DryRunResult & { name: string }): ReactNode {
  const fieldCounts = Object.entries(changesByField).sort(([, a], [, b]) => b - a);
  return (
    <>
      {movementLines.map((line) => (
        <p key={line} className="wrap-anywhere text-xs">
          {line}
        </p>
      ))}
      {fieldCounts.length > 0 && (
        <p className="wrap-anywhere text-muted text-xs">
          Changes by field:{" "}
          {fieldCounts
            .slice(0, 8)
            .map(([field, count]) => `${field} ${formatCount(count)}`)
            .join(", ")}
          {fieldCounts.length > 8 && `, and ${fieldCounts.length - 8} more`}
        </p>
      )}
      {notices.map(({ message, rows }) =>
        rows ? (
          <details key={message} className="wrap-anywhere">
            <summary className="w-fit cursor-pointer text-warn">
              {removeFileNamePrefix(message, name)}
            </summary>
            <p className="text-muted text-xs">{describeRejectedRows(rows)}</p>
          </details>
        ) : (
          <p key={message} className="wrap-anywhere text-warn">
            {removeFileNamePrefix(message, name)}
          </p>
        ),
      )}
    </>
  );
}
