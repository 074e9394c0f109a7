import Image from "next/image";
import type { ReactNode } from "react";

export function Logo({ size = 24 }: { size?: number }): ReactNode {
  return <Image src="/icon.svg" alt="" width={size} height={size} loading="eager" className="shrink-0" />;
}
