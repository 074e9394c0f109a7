"use client";

import { Download, FileSpreadsheet, FileText, LoaderCircle } from "lucide-react";
import { type ReactNode, useState, useTransition } from "react";
import type { ExportName } from "#app/export/exports.ts";
import { SaveViewButton } from "#components/views/save-view-button.tsx";
import { getButtonClass } from "./button.tsx";
import { Callout } from "./callout.tsx";
import { Menu, MenuItem } from "./menu.tsx";
import { saveFile } from "./save-file.ts";

interface Props {
  /** A key of `app/export/exports.ts`. */
  view: ExportName;
  collection?: string;
  /** Parameters added to the page's query string, such as an id from the path. */
  params?: Record<string, string>;
  /** The button label, for pages with several exports. */
  label?: string;
}

const FORMATS = [
  { format: "csv", label: "CSV", icon: FileText },
  { format: "xlsx", label: "XLSX", icon: FileSpreadsheet },
];

/**
 * Downloads `url`, or returns an error message. A native download is not used because it would save an error
 * response, or the sign-in page, as the file.
 */
async function downloadExport(url: string): Promise<string | undefined> {
  const response = await fetch(url, { redirect: "manual" });
  if (response.type === "opaqueredirect") return "You are signed out. Reload the page to sign in again.";
  const fileName = /filename\*=UTF-8''(.+)/.exec(response.headers.get("Content-Disposition") ?? "")?.[1];
  if (!fileName) return (await response.text()) || "The export failed. Reload the page and try again.";
  saveFile(decodeURIComponent(fileName), await response.blob());
  return undefined;
}

/** Exports all pages of the current view, with its filters. Every view that has an export can also be saved. */
export function ExportMenu({ view, collection, params, label }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const [errorMessage, setErrorMessage] = useState<string>();
  const [pending, startTransition] = useTransition();
  const startExport = (format: string): void => {
    if (pending) return;
    // `location` already has a filter that is still loading; `useSearchParams` does not.
    const query = new URLSearchParams(location.search);
    for (const [key, value] of Object.entries({ ...params, ...(collection && { collection }), format }))
      query.set(key, value);
    startTransition(async () => {
      const reason = await downloadExport(`/export/${view}?${query}`).catch(
        () => "The download was interrupted. Check your connection and try again.",
      );
      setErrorMessage(reason);
      setOpen(reason !== undefined);
    });
  };
  const trigger = (
    <>
      {pending ? <LoaderCircle className="motion-safe:animate-spin" /> : <Download />}
      <span className={label ? "" : "max-sm:sr-only"}>{label ?? "Export"}</span>
    </>
  );
  const onOpenChange = (next: boolean): void => {
    setOpen(next);
    setErrorMessage(undefined);
  };
  return (
    <div className="flex gap-2 print:hidden">
      {collection && (
        <SaveViewButton
          collection={collection}
          exportName={view}
          exportParams={params}
          tableName={label && view}
        />
      )}
      <Menu
        modal={false}
        open={open}
        onOpenChange={onOpenChange}
        trigger={trigger}
        triggerClass={`${getButtonClass()} max-sm:px-2`}
      >
        {FORMATS.map(({ format, label: formatLabel, icon: Icon }) => (
          <MenuItem key={format} onClick={() => startExport(format)} closeOnClick={false}>
            <Icon /> {formatLabel}
          </MenuItem>
        ))}
        {errorMessage && <Callout tone="bad">{errorMessage}</Callout>}
      </Menu>
    </div>
  );
}
