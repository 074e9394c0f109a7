import type { AuthServices } from "#lib/auth/services.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import type { SourceServices } from "#lib/sources/services.ts";

export interface AlertServices extends SourceServices, Pick<AuthServices, "dashboard"> {
  /** The export registry, through which an alert reads the same rows as its page. */
  readonly exporters: Readonly<Record<string, Exporter>>;
}
