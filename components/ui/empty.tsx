import type { ReactNode } from "react";

export function Empty({
  title,
  children,
  actions,
}: {
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
}): ReactNode {
  return (
    <div className="grid justify-items-center gap-1 px-4 py-12 text-center">
      <p className="font-semibold text-base">{title}</p>
      {children && <p className="max-w-md text-muted">{children}</p>}
      {actions && <div className="mt-3 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
