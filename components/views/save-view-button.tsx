"use client";

import { Bookmark } from "lucide-react";
import type { ReactNode } from "react";
import { createView } from "#app/(app)/views/actions.ts";
import type { ActionResult } from "#components/ui/action-result.ts";
import { DialogButton } from "#components/ui/form-dialog.tsx";
import { Link } from "#components/ui/link.tsx";
import { readViewSettings, ViewFields } from "./view-fields.tsx";

interface Props {
  collection: string;
  exportName: string;
  exportParams?: Record<string, string>;
  /** Names the table, on a page with several. */
  tableName?: string;
}

/** Saves the current page's URL, with the export whose rows its alerts follow. */
export function SaveViewButton({ tableName, ...target }: Props): ReactNode {
  const title = tableName ? `Save view of ${tableName}` : "Save view";
  const submitForm = (data: FormData): Promise<ActionResult> =>
    createView({
      ...target,
      ...readViewSettings(data),
      page: location.pathname.replace(/^\/c\/[^/]+/, ""),
      query: location.search,
    });
  const renderResult = (): ReactNode => (
    <p role="status">
      Saved. Open it or add an alert under{" "}
      <Link href="/views" className="link">
        Saved views
      </Link>
      .
    </p>
  );
  return (
    <DialogButton
      button={{ "aria-label": title, title, className: "px-2! print:hidden", icon: Bookmark }}
      title={title}
      submitLabel="Save"
      action={submitForm}
      renderResult={renderResult}
    >
      <ViewFields />
    </DialogButton>
  );
}
