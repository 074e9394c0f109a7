"use client";

import { Ellipsis, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { ActionForm } from "./action-form.tsx";
import type { ActionResult } from "./action-result.ts";
import { Button, type ButtonTone, getButtonClass } from "./button.tsx";
import { Dialog, DialogClose } from "./dialog.tsx";
import { Menu, MenuItem } from "./menu.tsx";

export interface FormDialogProps {
  title: string;
  submitLabel: string;
  tone?: ButtonTone;
  /** Disables the submit button. `children` must say why. */
  isBlocked?: boolean;
  /** Set if `action` removes or disables the button that opened the dialog. The focus then moves to the page's heading. */
  movesFocus?: boolean;
  action: (data: FormData) => Promise<ActionResult>;
  /** Renders what replaces the form after `action` succeeds. If it returns nothing, the dialog closes. */
  renderResult?: (value: unknown) => ReactNode;
  children: ReactNode;
}

/** An open dialog with a form for a server action. */
export function FormDialog({
  title,
  submitLabel,
  tone = "primary",
  isBlocked,
  movesFocus,
  action,
  renderResult,
  onClose,
  children,
}: FormDialogProps & { onClose: () => void }): ReactNode {
  const [resultContent, setResultContent] = useState<ReactNode>();
  const focusTarget = useRef<HTMLElement>(null);
  const submitForm = async (data: FormData): Promise<ActionResult> => {
    const result = await action(data);
    if (!result.ok) return result;
    if (movesFocus) focusTarget.current = document.querySelector("h1");
    const content = renderResult?.(result.value);
    if (content) setResultContent(content);
    else onClose();
    return result;
  };
  return (
    <Dialog label={title} open onOpenChange={onClose} finalFocus={() => focusTarget.current}>
      <div className="grid grid-cols-1 gap-3 overflow-y-auto p-4">
        <h2 className="wrap-anywhere font-semibold text-base">{title}</h2>
        {resultContent ? (
          <>
            {resultContent}
            <DialogClose className={`${getButtonClass()} justify-self-end`}>Done</DialogClose>
          </>
        ) : (
          <ActionForm action={submitForm} className="grid grid-cols-1 gap-3">
            {children}
            <div className="flex justify-end gap-2">
              <DialogClose className={getButtonClass()}>Cancel</DialogClose>
              <Button type="submit" tone={tone} disabled={isBlocked}>
                {submitLabel}
              </Button>
            </div>
          </ActionForm>
        )}
      </div>
    </Dialog>
  );
}

/** A button that opens a `FormDialog`. */
export function DialogButton({
  button: { icon: Icon, children, ...button },
  ...dialog
}: FormDialogProps & { button: ComponentProps<typeof Button> & { icon?: LucideIcon } }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setIsOpen(true)}>
        {Icon && <Icon />}
        {children}
      </Button>
      {isOpen && <FormDialog {...dialog} onClose={() => setIsOpen(false)} />}
    </>
  );
}

interface MenuProps {
  label: string;
  /** Keyed by the text of their menu items. */
  dialogs: Record<string, FormDialogProps>;
  /** Further items, which come first. */
  children?: ReactNode;
}

/** The menu of a table row, whose items each open a `FormDialog`. */
export function DialogMenu({ label, dialogs, children }: MenuProps): ReactNode {
  // The dialog keeps its props when its action changes `dialogs`, so that it can display the result.
  const [dialog, setDialog] = useState<FormDialogProps>();
  return (
    <>
      <Menu label={label} trigger={<Ellipsis />} triggerClass={getButtonClass("ghost")}>
        {children}
        {Object.entries(dialogs).map(([text, props]) => (
          <MenuItem key={text} onClick={() => setDialog(props)}>
            {text}
          </MenuItem>
        ))}
      </Menu>
      {dialog && <FormDialog {...dialog} onClose={() => setDialog(undefined)} />}
    </>
  );
}
