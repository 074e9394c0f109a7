/** Adds, tests and reconfigures the sources of every connector, as its manifest describes. */
import { requireAdmin, scheduler, type Viewer } from "#lib/auth/viewer.ts";
import type { ConnectionContext, Secrets } from "#lib/connectors/connector.ts";
import {
  type CredentialInput,
  extractSecretSettings,
  listSettings,
  parseCredentials,
  parseSettings,
} from "#lib/connectors/manifest.ts";
import { getManifest } from "#lib/connectors/registry.ts";
import { iterateListedIds } from "#lib/ingest/listed-ids.ts";
import { getSource, type Source } from "./registry.ts";
import { decryptSecrets } from "./secrets.ts";
import type { SourceServices } from "./services.ts";
import { addSource, assertSourceNameAvailable, updateSource } from "./sources.ts";

export interface ConnectionInput {
  /** Unvalidated values by setting name. */
  settings?: Readonly<Record<string, unknown>>;
  credentials?: CredentialInput;
  workingDirectory?: string;
  signal?: AbortSignal;
}

export interface NewSourceInput extends ConnectionInput {
  kind: string;
  credentials: CredentialInput;
}

/** The credentials of one operation. `onRotation` is called if a request replaces them. */
function createConnectionContext(
  { spoolDirectory }: Pick<SourceServices, "spoolDirectory">,
  secrets: Secrets,
  { signal = new AbortController().signal, workingDirectory = process.cwd() }: ConnectionInput,
  onRotation?: (secrets: Secrets) => Promise<void>,
) {
  const context = {
    secrets,
    signal,
    workingDirectory,
    spoolDirectory,
    failFast: true,
    async saveSecrets(rotatedSecrets: Secrets) {
      context.secrets = rotatedSecrets;
      await onRotation?.(rotatedSecrets);
    },
  };
  return context;
}

async function createStoredContext(services: SourceServices, source: Source, input: ConnectionInput) {
  return createConnectionContext(services, await decryptSecrets(services, source.secrets), input, (secrets) =>
    updateSource(services, scheduler, source.name, { secrets }),
  );
}

async function runConnectionTest(
  services: SourceServices,
  { kind, collections }: Pick<Source, "kind" | "collections">,
  config: unknown,
  context: ConnectionContext,
): Promise<string | undefined> {
  const listSampleIds = async (part: string): Promise<string[]> => {
    const record = collections.find((collection) => collection.part === part);
    const page = record && (await iterateListedIds(services.getCollection(record.id)).next());
    return page && !page.done ? page.value.ids : [];
  };
  const connector = await services.connectors.getConnector(kind);
  return connector.testConnection?.(config, { ...context, listSampleIds });
}

function parseNewSource(services: SourceServices, input: NewSourceInput) {
  const manifest = getManifest(input.kind);
  const credentials = parseCredentials(manifest, input.credentials);
  const baseUrl = input.settings?.baseUrl ?? services.settings.connectorUrls[input.kind];
  const { settings, secrets: secretSettings } = extractSecretSettings(
    manifest,
    parseSettings(manifest, { ...input.settings, baseUrl }),
    input.settings,
  );
  const secrets = secretSettings ? { ...credentials, ...secretSettings } : credentials;
  return { manifest, settings, secrets, context: createConnectionContext(services, secrets ?? {}, input) };
}

/** Tests settings and credentials without saving them. Returns the connector's summary. */
export async function testNewSource(
  services: SourceServices,
  viewer: Viewer,
  input: NewSourceInput,
): Promise<string | undefined> {
  requireAdmin(viewer);
  const { settings, context } = parseNewSource(services, input);
  const connector = await services.connectors.getConnector(input.kind);
  const config = (await connector.configure?.(settings, context)) ?? settings;
  return runConnectionTest(services, { kind: input.kind, collections: [] }, config, context);
}

/** Saves a new source. Unless `skipTest` is set, nothing is saved if the connection test fails. */
export async function connectSource(
  services: SourceServices,
  viewer: Viewer,
  input: NewSourceInput & { name?: string; skipTest?: boolean },
): Promise<{ source: Source; summary?: string }> {
  requireAdmin(viewer);
  const { kind } = input;
  const { manifest, settings, secrets, context } = parseNewSource(services, input);
  const name = input.name ?? manifest.getDefaultName?.(settings) ?? kind;
  assertSourceNameAvailable(services, name);
  const connector = await services.connectors.getConnector(kind);
  const config = (await connector.configure?.(settings, context)) ?? settings;
  const summary = input.skipTest
    ? undefined
    : await runConnectionTest(services, { kind, collections: [] }, config, context);
  const source = await addSource(services, viewer, {
    name,
    kind,
    config,
    secrets: secrets && context.secrets,
    collections: manifest.getCollections(config),
    cron: manifest.defaultCron,
  });
  return { source, summary };
}

/** Tests a saved source's settings and credentials. Returns the connector's summary. */
export async function testSource(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  input: Pick<ConnectionInput, "signal"> = {},
): Promise<string> {
  requireAdmin(viewer);
  const source = getSource(services, name);
  const config = getManifest(source.kind).configSchema.parse(source.config);
  const context = await createStoredContext(services, source, input);
  return (await runConnectionTest(services, source, config, context)) ?? `"${name}" needs no connection.`;
}

/** Returns a saved source's settings, in the form that `reconfigureSource` accepts. */
export function getSourceSettings(
  services: Pick<SourceServices, "metadata">,
  viewer: Viewer,
  name: string,
): { settings: Readonly<Record<string, unknown>>; target?: string } {
  requireAdmin(viewer);
  const source = getSource(services, name);
  const manifest = getManifest(source.kind);
  const config = manifest.configSchema.parse(source.config);
  const settings = (manifest.toSettings?.(config) ?? config) as Record<string, unknown>;
  return { settings, target: manifest.describeTarget?.(config) };
}

/** Returns a source's secrets with new credentials or secret settings, or undefined if neither is given. */
async function replaceSecrets(
  services: SourceServices,
  source: Source,
  credentials: Secrets | undefined,
  secretSettings: Secrets | undefined,
): Promise<Secrets | undefined> {
  if (!credentials)
    return secretSettings && { ...(await decryptSecrets(services, source.secrets)), ...secretSettings };
  const secrets = { ...credentials, ...secretSettings };
  // The stored secrets are read only if needed, because they may be encrypted under a lost key.
  for (const { name, redact } of listSettings(getManifest(source.kind)))
    if (redact) secrets[name] ??= (await decryptSecrets(services, source.secrets))[name] as string;
  return secrets;
}

/**
 * Changes some settings of a source, its credentials, or both, and keeps its history. Unless `skipTest` is
 * set, nothing is saved if the connection test fails.
 */
export async function reconfigureSource(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  input: ConnectionInput & { skipTest?: boolean },
): Promise<string | undefined> {
  const { settings: previousSettings } = getSourceSettings(services, viewer, name);
  const source = getSource(services, name);
  const manifest = getManifest(source.kind);
  const changed =
    input.settings &&
    extractSecretSettings(
      manifest,
      parseSettings(manifest, { ...previousSettings, ...input.settings }),
      input.settings,
    );
  const credentials = input.credentials && parseCredentials(manifest, input.credentials);
  const newSecrets = await replaceSecrets(services, source, credentials, changed?.secrets);
  const context = newSecrets
    ? createConnectionContext(services, newSecrets, input)
    : await createStoredContext(services, source, input);
  const previousConfig = manifest.configSchema.parse(source.config);
  let config = previousConfig;
  if (changed) {
    const { settings } = changed;
    const connector = await services.connectors.getConnector(source.kind);
    config = (await connector.configure?.(settings, { ...context, previousConfig })) ?? settings;
  }
  const summary = input.skipTest ? undefined : await runConnectionTest(services, source, config, context);
  await updateSource(services, viewer, name, {
    config: input.settings && config,
    secrets: newSecrets && context.secrets,
    collections: manifest.getCollections(config),
  });
  if (summary) for (const { id } of source.collections) services.syncFailures.delete(id);
  return summary;
}
