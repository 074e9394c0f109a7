import type { ReactNode } from "react";

/** Notices are a parallel route slot because a slot re-renders on navigation and a layout does not. */
export default function CollectionLayout({
  notices,
  children,
}: {
  notices: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      {notices}
      {children}
    </>
  );
}
