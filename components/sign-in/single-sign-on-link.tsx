import type { ReactNode } from "react";
import { getButtonClass } from "#components/ui/button.tsx";
import { getServedApp } from "#lib/server/served-app.ts";

/**
 * A link rather than a form, because the content security policy blocks form submissions that redirect to
 * another origin.
 */
export function SingleSignOnLink({ query }: { query: Record<string, string> }): ReactNode {
  const { oidc, allowsPasswords } = getServedApp().settings;
  if (!oidc) return null;
  return (
    <>
      <a href={`/login/sso?${new URLSearchParams(query)}`} className={getButtonClass()}>
        Continue with single sign-on
      </a>
      {allowsPasswords && (
        <p className="flex items-center gap-3 text-muted text-xs before:grow before:border-t after:grow after:border-t">
          or
        </p>
      )}
    </>
  );
}
