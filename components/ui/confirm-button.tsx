"use client";

import type { ReactNode } from "react";
import type { ActionResult } from "./action-result.ts";
import type { FormDialogProps } from "./form-dialog.tsx";
import { DialogButton } from "./form-dialog.tsx";

interface Props extends Pick<FormDialogProps, "tone" | "isBlocked" | "movesFocus"> {
  verb: string;
  /** The object of `verb`. Together they form the dialog title and the accessible name of the button. */
  object: string;
  /** The visible text of the button. The default is `verb`. */
  label?: string;
  action: () => Promise<ActionResult>;
  /** A description of the consequences. */
  children: ReactNode;
}

/** A button that opens a confirmation dialog before it calls a bound server action. */
export function ConfirmButton({
  verb,
  object,
  label = verb,
  tone,
  action,
  children,
  ...dialog
}: Props): ReactNode {
  return (
    <DialogButton
      {...dialog}
      button={{ tone, "aria-label": `${verb} ${object}`, children: label }}
      title={`${verb} ${object}?`}
      submitLabel={verb}
      tone={tone === "primary" ? tone : "danger"}
      action={() => action()}
    >
      <p className="wrap-anywhere">{children}</p>
    </DialogButton>
  );
}
