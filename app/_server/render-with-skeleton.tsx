import { setTimeout } from "node:timers/promises";
import { type ReactElement, type ReactNode, Suspense } from "react";
import { PageSkeleton } from "#components/ui/skeleton.tsx";

const SKELETON_DELAY_MS = 250;

/**
 * Renders `content`, with `skeleton` as a fallback only if it takes longer than `SKELETON_DELAY_MS`. A
 * `loading.tsx` is not used because React displays a fallback for at least 300 ms, which would slow down fast
 * pages.
 */
export async function renderWithSkeleton(
  content: Promise<ReactElement>,
  skeleton: ReactNode = <PageSkeleton />,
): Promise<ReactNode> {
  const resolvedContent = await Promise.race([
    content,
    setTimeout(SKELETON_DELAY_MS, undefined, { ref: false }),
  ]);
  return <Suspense fallback={skeleton}>{resolvedContent ?? content}</Suspense>;
}
