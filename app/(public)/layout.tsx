import type { ReactNode } from "react";
import { Logo } from "#components/ui/logo.tsx";

export default function PublicLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto grid min-h-dvh w-full max-w-sm content-center gap-5 px-4 pt-6 pb-24">
      <p className="flex items-center justify-center gap-2 font-semibold text-xl tracking-tight">
        <Logo /> Fieldtrail
      </p>
      <div className="grid gap-4 rounded-lg border bg-surface p-6 [&>h1]:font-semibold [&>h1]:text-lg">
        {children}
      </div>
    </main>
  );
}
