import type { ReactNode } from "react";

interface Props {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** The page layout: a heading with actions, above one column of content. */
export function PageFrame({ title, description, actions, children }: Props): ReactNode {
  return (
    <div className="page">
      <header className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0 grow basis-52">
          <h1 tabIndex={-1} className="outline-none wrap-anywhere font-semibold text-lg tracking-tight">
            {title}
          </h1>
          {description && <div className="text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </header>
      {children}
    </div>
  );
}
