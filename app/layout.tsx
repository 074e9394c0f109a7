import "@fontsource-variable/inter";
import "./globals.css";
import type { Metadata } from "next";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { NavigationProgress } from "#components/ui/url-state.tsx";
import { getPreferredTheme } from "./_server/preferences.ts";

export const metadata: Metadata = {
  title: { default: "Fieldtrail", template: "%s · Fieldtrail" },
  icons: "/icon.svg",
};
export const dynamic = "force-dynamic";

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en" data-theme={await getPreferredTheme()}>
      <body>
        <NuqsAdapter>
          <NavigationProgress>{children}</NavigationProgress>
        </NuqsAdapter>
      </body>
    </html>
  );
}
