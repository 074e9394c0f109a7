import type { ComponentProps, ReactNode } from "react";
import { Panel } from "#components/ui/panel.tsx";
import { ChartDownload } from "./chart-download.tsx";

/** A `Panel` that contains one chart, with a menu to download it. */
export function ChartPanel({ actions, ...props }: ComponentProps<typeof Panel>): ReactNode {
  return (
    <Panel
      {...props}
      actions={
        <>
          {actions}
          <ChartDownload />
        </>
      }
    />
  );
}
