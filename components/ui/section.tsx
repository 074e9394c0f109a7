import { type ReactNode, useId } from "react";

interface Props {
  title: string;
  description: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A titled page section, for content that has its own border, such as a table. */
export function Section({ title, description, actions, children }: Props): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="mt-2 grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-end gap-2">
        <div className="min-w-0 grow basis-72">
          <h2 id={id} className="font-semibold text-base">
            {title}
          </h2>
          <p className="text-muted">{description}</p>
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
