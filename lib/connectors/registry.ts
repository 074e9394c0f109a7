import { bamboohrManifest } from "#lib/connectors/bamboohr/index.ts";
import { demoManifest } from "#lib/connectors/demo/index.ts";
import { entraManifest } from "#lib/connectors/entra/index.ts";
import { folderManifest } from "#lib/connectors/folder/index.ts";
import { hubspotManifest } from "#lib/connectors/hubspot/index.ts";
import { sftpManifest } from "#lib/connectors/sftp/index.ts";
import { sqlManifest } from "#lib/connectors/sql/index.ts";
import { urlManifest } from "#lib/connectors/url/index.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { Connector } from "./connector.ts";
import type { ConnectorManifest } from "./manifest.ts";

/** By kind, which is stored with each source and used in commands and URLs. */
const MANIFESTS = new Map<string, ConnectorManifest>([
  ["bamboohr", bamboohrManifest],
  ["hubspot", hubspotManifest],
  ["entra", entraManifest],
  ["url", urlManifest],
  ["sftp", sftpManifest],
  ["sql", sqlManifest],
  ["folder", folderManifest],
  ["demo", demoManifest],
]);

/** Returns undefined for `files`, the kind of a source that is imported manually. */
export function findManifest(kind: string): ConnectorManifest | undefined {
  return MANIFESTS.get(kind);
}

export function getManifest(kind: string): ConnectorManifest {
  const manifest = findManifest(kind);
  if (!manifest) throw new FieldtrailError("input", `A source of kind "${kind}" has no connection.`);
  return manifest;
}

/** Lists the connectors that a user can add a source for. */
export function listAddableConnectors(): [kind: string, manifest: ConnectorManifest][] {
  return [...MANIFESTS].filter(([, { settingsSchema }]) => settingsSchema);
}

interface SourceIdentity {
  kind: string;
  name: string;
  createdAt: number;
}

/** Holds the connector instances of an installation, and the in-memory state of each source. */
export class ConnectorPool {
  private readonly connectors = new Map<string, Promise<Connector>>();
  private readonly sourceStates = new Map<string, { createdAt: number; state: unknown }>();

  getConnector(kind: string): Promise<Connector> {
    return this.connectors.getOrInsertComputed(kind, () => getManifest(kind).createConnector());
  }

  /** A later source with the same name gets a new state. */
  async getSourceState({ kind, name, createdAt }: SourceIdentity): Promise<unknown> {
    const connector = await this.getConnector(kind);
    if (this.sourceStates.get(name)?.createdAt !== createdAt)
      this.sourceStates.set(name, { createdAt, state: connector.createSourceState?.() });
    return this.sourceStates.get(name)?.state;
  }

  deleteSourceState(name: string): void {
    this.sourceStates.delete(name);
  }
}
