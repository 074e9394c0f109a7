"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "./button.tsx";
import { inputClass } from "./form-field.tsx";

export function CopyField({ label, text }: { label: string; text: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  // The Clipboard API requires HTTPS or localhost. Without it, the text is only selected.
  const copyText = (): void => {
    input.current?.select();
    navigator.clipboard?.writeText(text).then(() => setCopied(true));
  };
  return (
    <div className="flex gap-2">
      <input ref={input} readOnly aria-label={label} value={text} className={`${inputClass} grow`} />
      <Button tone="primary" autoFocus onClick={copyText}>
        {copied ? <Check /> : <Copy />} {copied ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}
