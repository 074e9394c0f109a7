import type { ReactNode } from "react";
import { TONES, type Tone } from "./tone.ts";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${TONES[tone]}`}>{children}</span>;
}
