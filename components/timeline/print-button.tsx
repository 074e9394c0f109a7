"use client";

import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "#components/ui/button.tsx";

export function PrintButton(): ReactNode {
  return (
    <Button onClick={() => print()} className="max-sm:hidden">
      <Printer /> Print
    </Button>
  );
}
