import type { ReactNode } from "react";
import { Badge } from "#components/ui/badge.tsx";
import { KindBadge } from "#components/ui/kind-badge.tsx";
import type { OrgChangeKind, OrgProblem } from "#lib/queries/org/get-org-chart.ts";

const PROBLEM_LABELS: Record<OrgProblem, string> = {
  missing: "Manager not employed",
  ambiguous: "Several possible managers",
  cycle: "Reporting cycle",
};

export function ProblemBadge({ problem, isScoped }: { problem?: OrgProblem; isScoped: boolean }): ReactNode {
  // A row scope can hide a manager who is employed.
  if (problem === "missing" && isScoped) return <Badge tone="neutral">Manager not in this chart</Badge>;
  return problem && <Badge tone="warn">{PROBLEM_LABELS[problem]}</Badge>;
}

export function ChangeBadge({ kind }: { kind?: OrgChangeKind }): ReactNode {
  if (kind === "moved") return <KindBadge kind="changed" label="Moved" />;
  return (
    kind && (
      <KindBadge kind={kind === "left" ? "ended" : "joined"} label={kind === "left" ? "Left" : "Joined"} />
    )
  );
}
