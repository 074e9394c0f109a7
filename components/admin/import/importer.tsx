"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useId, useState } from "react";
import { importUploads } from "#app/(app)/admin/import/actions.ts";
import { ActionButton } from "#components/ui/action-button.tsx";
import type { ActionResult } from "#components/ui/action-result.ts";
import { Callout } from "#components/ui/callout.tsx";
import { CheckField, TextField } from "#components/ui/form-field.tsx";
import { formatQuantity } from "#components/ui/format.ts";
import { Panel } from "#components/ui/panel.tsx";
import { isPending } from "#lib/catalog/catalog.ts";
import type { FileOptions } from "#lib/connectors/files/index.ts";
import { PendingChecklist } from "../fields/pending-fields.tsx";
import { Progress } from "../progress.tsx";
import { TimeZoneSelect } from "../time-zone-select.tsx";
import { DropZone } from "./drop-zone.tsx";
import { FileItem, StatusSummary } from "./file-item.tsx";
import { removeCommandAdvice } from "./messages.ts";
import { MoreOptions, OptionChoice } from "./option-fields.tsx";
import { listPendingColumns } from "./pending-columns.ts";
import { usePreview } from "./use-preview.ts";
import { type Upload, useUploads } from "./use-uploads.ts";

const NO_OVERRIDES = { accept: false, replace: false };

export function Importer({
  sources,
  initialSource,
}: {
  sources: readonly string[];
  initialSource?: string;
}): ReactNode {
  const { uploads, addFiles, updateUpload, removeUpload } = useUploads();
  const router = useRouter();
  const [enteredSource, setSource] = useState(initialSource);
  const [approved, setApproved] = useState<string[]>([]);
  const [userOptions, setUserOptions] = useState<FileOptions>({});
  const [overrides, setOverrides] = useState(NO_OVERRIDES);
  const [enteredTimeZone, setTimeZone] = useState<string>();
  const sourceList = useId();

  const files = uploads.flatMap(({ token, date }) => (token ? { token, date } : []));
  const isUploading = uploads.some(({ token, error }) => !token && !error);
  // An existing source keeps its time zone.
  const timeZone = sources.includes(enteredSource?.trim() ?? "") ? undefined : enteredTimeZone;
  const request = { source: enteredSource, files, options: userOptions, timeZone, ...overrides };
  const preview = usePreview(files.length > 0 && !isUploading ? request : undefined);
  const { inspections = {}, results = {}, notices = [], error, isCurrent } = preview;
  const source = enteredSource ?? preview.source ?? "";
  const options = { ...preview.options, ...userOptions };
  const optionProps = {
    options,
    onChange: (changes: FileOptions) => setUserOptions({ ...userOptions, ...changes }),
  };

  // Rendered at the same tree position in both branches, so that its state (the skipped files) survives the
  // first drop.
  const dropZone = <DropZone compact={uploads.length > 0} onFiles={addFiles} />;
  if (uploads.length === 0) return dropZone;
  const fileColumns = files.flatMap(({ token }) => inspections[token]?.columns ?? []);
  const columns = [...new Set(fileColumns.map(({ name }) => name))];
  const acceptedFiles = files.filter(({ token }) => results[token] && results[token].status !== "refused");
  const isBusy = isUploading || (files.length > 0 && !isCurrent);
  // Sorted by the date in the file name, not the typed date, so that a row does not move while its date is
  // edited.
  const getSnapshotTime = ({ token = "" }: Upload): number =>
    inspections[token]?.at ?? Number.MAX_SAFE_INTEGER;
  const previewedCount = files.filter(({ token }) => results[token]).length;
  const progress =
    files.length > 1 && previewedCount < files.length
      ? {
          label: `Comparing file ${previewedCount + 1} of ${files.length}`,
          done: previewedCount,
          total: files.length,
        }
      : (preview.progress ?? { label: "Reading" });
  const sumUploads = (getSize: (upload: Upload) => number): number =>
    uploads.reduce((total, upload) => total + getSize(upload), 0);
  const uploading = {
    label: "Uploading",
    done: sumUploads(({ size, sent }) => size * sent),
    total: sumUploads(({ size }) => size),
  };
  const statuses = uploads.flatMap(({ token = "", error }) =>
    error ? "refused" : (results[token]?.status ?? []),
  );
  const pendingKeys = new Set(
    acceptedFiles.flatMap(({ token }) => {
      const result = results[token];
      return result && "fields" in result ? result.fields.filter(isPending).map(({ key }) => key) : [];
    }),
  );
  const pendingColumns = listPendingColumns(fileColumns, pendingKeys);
  // Refused files stay listed, so that they can be corrected and imported next.
  const importFiles = async (): Promise<ActionResult> => {
    const result = await importUploads({
      ...request,
      source,
      files: acceptedFiles,
      options: { ...userOptions, id: options.id },
      approve: approved,
    });
    if (!result.ok) return result;
    for (const { key, token } of uploads)
      if (acceptedFiles.some((file) => file.token === token)) removeUpload(key);
    setSource(acceptedFiles.length < uploads.length ? source : initialSource && source);
    setUserOptions(acceptedFiles.length < uploads.length ? userOptions : {});
    setOverrides(NO_OVERRIDES);
    setTimeZone(undefined);
    setApproved([]);
    router.push(`/admin/import?${new URLSearchParams({ run: String(result.value) })}`);
    return result;
  };
  const submitBar = (
    <div className="sticky bottom-0 z-10 flex flex-wrap items-center justify-between gap-2 rounded-lg border border-line-strong bg-surface px-3 py-2 shadow-md">
      {isBusy ? (
        <Progress {...(isUploading ? uploading : progress)} />
      ) : (
        <StatusSummary statuses={error ? [] : statuses} />
      )}
      <ActionButton
        tone="primary"
        disabled={isBusy || Boolean(error) || acceptedFiles.length === 0}
        action={importFiles}
      >
        Import {acceptedFiles.length > 0 && !isBusy && formatQuantity(acceptedFiles.length, "file")}
      </ActionButton>
    </div>
  );
  return (
    <>
      {dropZone}
      <Panel title="How to read them">
        <div className="grid gap-3">
          <div className="grid items-start gap-3 sm:grid-cols-2 lg:grid-cols-4">
            <TextField
              label="Source"
              hint={
                sources.includes(source.trim())
                  ? "The files are added to its history."
                  : "A new source of this name is created."
              }
              list={sourceList}
              autoComplete="off"
              value={source}
              onChange={(event) => setSource(event.target.value)}
            />
            <datalist id={sourceList}>
              {sources.map((name) => (
                <option key={name} value={name} />
              ))}
            </datalist>
            {!sources.includes(source.trim()) && (
              <TimeZoneSelect
                hint="For times without an offset."
                value={timeZone ?? "UTC"}
                onChange={({ target }) => {
                  setSource(source || undefined);
                  setTimeZone(target.value);
                }}
              />
            )}
            <OptionChoice option="id" choices={columns} {...optionProps} />
            <OptionChoice
              option="atColumn"
              choices={columns}
              emptyLabel="None: each file is a snapshot"
              {...optionProps}
            />
            <div className="grid sm:pt-4">
              <CheckField
                label="Replace dates already loaded"
                checked={overrides.replace}
                onChange={(event) => setOverrides({ ...overrides, replace: event.target.checked })}
              />
              <CheckField
                label="Accept files that would be held"
                checked={overrides.accept}
                onChange={(event) => setOverrides({ ...overrides, accept: event.target.checked })}
              />
            </div>
          </div>
          <MoreOptions columns={columns} {...optionProps} />
        </div>
      </Panel>
      {error && (
        <Callout tone="bad">
          {error}{" "}
          <button type="button" className="underline" onClick={preview.retry}>
            Try again
          </button>
        </Callout>
      )}
      {isCurrent && !error && !options.id?.length && columns.length > 0 && (
        <Callout tone="warn">
          Choose the id column: the one that tells one record from another, and never changes.
        </Callout>
      )}
      {!error &&
        notices
          .filter(({ code }) => code !== "pending-fields")
          .map(({ message }) => <Callout key={message}>{removeCommandAdvice(message)}</Callout>)}
      {!error && pendingColumns.length > 0 && (
        <PendingChecklist
          fields={pendingColumns}
          selected={approved}
          onSelect={setApproved}
          instruction="Select those that every analyst may see, and the import approves them."
        />
      )}
      <Panel
        flush
        title="Preview"
        description={`${formatQuantity(uploads.length, "file")}, each compared with the history before its date`}
      >
        <ol aria-label="Files" aria-busy={isBusy} className="divide-y">
          {uploads
            .toSorted((a, b) => getSnapshotTime(a) - getSnapshotTime(b) || a.name.localeCompare(b.name))
            .map((upload, i) => (
              <FileItem
                key={upload.key}
                upload={upload}
                inspection={inspections[upload.token ?? ""]}
                result={error ? undefined : results[upload.token ?? ""]}
                options={options}
                isInitiallyExpanded={i === 0}
                onReplace={() => setOverrides({ ...overrides, replace: true })}
                onOptions={optionProps.onChange}
                onDate={(date) => updateUpload(upload.key, { date })}
                onRemove={() => removeUpload(upload.key)}
              />
            ))}
        </ol>
      </Panel>
      {submitBar}
    </>
  );
}
