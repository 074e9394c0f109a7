import type { ReactNode } from "react";
import NotFound from "./(app)/not-found.tsx";

export default function NotFoundOutsideShell(): ReactNode {
  return (
    <main>
      <NotFound />
    </main>
  );
}
