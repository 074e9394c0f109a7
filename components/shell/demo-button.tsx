import { LoaderCircle, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { loadDemo } from "#app/(app)/actions.ts";
import { ActionButton } from "#components/ui/action-button.tsx";

export function DemoButton(): ReactNode {
  return (
    <div className="grid justify-items-center gap-2 text-center">
      <ActionButton tone="primary" action={loadDemo} className="group peer">
        <Sparkles aria-hidden className="group-disabled:hidden" />
        <LoaderCircle aria-hidden className="hidden group-disabled:block motion-safe:animate-spin" />
        Load the demo company
      </ActionButton>
      <p className="text-muted peer-disabled:hidden">
        About 2,000 generated people, with nine years of history. You can remove them later.
      </p>
      <p role="status" className="hidden text-muted peer-disabled:block">
        Syncing the demo company. This takes a few seconds.
      </p>
    </div>
  );
}
