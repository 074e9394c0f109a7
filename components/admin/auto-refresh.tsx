"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";

/**
 * Polls the server for a fresh render: every 500 ms while `hasActiveRun`, otherwise every 5 s to detect new
 * runs.
 */
export function AutoRefresh({ hasActiveRun }: { hasActiveRun: boolean }): null {
  const router = useRouter();
  const [refreshing, startTransition] = useTransition();
  useEffect(() => {
    if (refreshing) return;
    const timer = setInterval(
      () => document.hidden || startTransition(() => router.refresh()),
      hasActiveRun ? 500 : 5000,
    );
    return () => clearInterval(timer);
  }, [hasActiveRun, refreshing, router]);
  return null;
}
