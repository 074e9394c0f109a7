import { Keyboard, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { getButtonClass } from "#components/ui/button.tsx";
import { Dialog, DialogClose } from "#components/ui/dialog.tsx";
import { Kbd } from "#components/ui/kbd.tsx";
import { useKeyboardShortcuts } from "./use-keyboard-shortcuts.ts";

interface Shortcut {
  label: string;
  keys: string;
}

const PAGE_SHORTCUTS: Shortcut[] = [
  { label: "Find anyone", keys: "Ctrl/⌘ K" },
  { label: "Filter this page", keys: "/" },
  { label: "Next row", keys: "j" },
  { label: "Previous row", keys: "k" },
  { label: "Move between rows", keys: "↓ ↑" },
  { label: "Open the row", keys: "Enter" },
  { label: "Previous or next page", keys: "[ ]" },
  { label: "Close", keys: "Esc" },
];

export function Shortcuts({ pages }: { pages: readonly Shortcut[] }): ReactNode {
  const [open, setOpen] = useState(false);
  useKeyboardShortcuts();
  return (
    <>
      <button type="button" data-key="?" onClick={() => setOpen(true)} className="nav-item max-md:hidden">
        <Keyboard />
        <span className="grow text-left">Shortcuts</span>
        <Kbd>?</Kbd>
      </button>
      <Dialog label="Keyboard shortcuts" open={open} onOpenChange={setOpen}>
        <div className="flex items-center justify-between border-b py-1.5 pr-1.5 pl-4">
          <h2 className="font-semibold">Keyboard shortcuts</h2>
          <DialogClose aria-label="Close" className={getButtonClass("ghost")}>
            <X />
          </DialogClose>
        </div>
        <div className="grid gap-x-10 gap-y-4 overflow-y-auto p-4 sm:grid-cols-2">
          <Group title="On a page" shortcuts={PAGE_SHORTCUTS} />
          <Group title="Go to" shortcuts={pages} />
        </div>
      </Dialog>
    </>
  );
}

function Group({ title, shortcuts }: { title: string; shortcuts: readonly Shortcut[] }): ReactNode {
  return (
    <div>
      <h3 className="mb-1 font-medium text-muted text-xs">{title}</h3>
      <dl>
        {shortcuts.map(({ label, keys }) => (
          <div key={label} className="flex h-7 items-center justify-between">
            <dt>{label}</dt>
            <dd className="flex gap-1">
              {keys.split(" ").map((key) => (
                <Kbd key={key}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
