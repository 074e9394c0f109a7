import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ErrorState } from "#components/ui/error-state.tsx";
import { ButtonLink } from "#components/ui/link.tsx";

export default function NotFound(): ReactNode {
  const homeLink = <ButtonLink href="/">Go to the start</ButtonLink>;
  return (
    <ErrorState icon={SearchX} title="Page not found" actions={homeLink}>
      There is nothing at this address, or your account may not see it.
    </ErrorState>
  );
}
