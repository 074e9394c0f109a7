"use client";

import type { ReactNode } from "react";
import ErrorPage, { type ErrorPageProps } from "./(app)/error.tsx";

export default function RootErrorPage(props: ErrorPageProps): ReactNode {
  return (
    <main>
      <ErrorPage {...props} />
    </main>
  );
}
