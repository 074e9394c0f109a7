import { type ReactNode, useId } from "react";

interface Props {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** Removes the padding, for a table or list. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, description, actions, flush, children }: Props): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0 rounded-lg border bg-surface">
      <div className="flex min-h-11 flex-wrap items-center justify-between gap-2 border-b px-3 py-1.5">
        <div className="min-w-0 grow basis-36">
          <h2 id={id} className="wrap-anywhere font-semibold">
            {title}
          </h2>
          {description && <div className="text-muted text-xs">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      <div className={flush ? "overflow-x-auto" : "p-3"}>{children}</div>
    </section>
  );
}
