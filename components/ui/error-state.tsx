import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A full-page error message, with a next step. */
export function ErrorState({ icon: Icon, title, actions, children }: Props): ReactNode {
  return (
    <div className="mx-auto grid max-w-md justify-items-center gap-1 px-4 py-[16dvh] text-center">
      <div className="mb-3 grid size-11 place-items-center rounded-xl border bg-surface text-muted">
        <Icon className="size-5" />
      </div>
      <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
      <div className="text-muted">{children}</div>
      {actions && <div className="mt-4 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
