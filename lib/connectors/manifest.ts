/**
 * The declarative part of a connector. It generates the `source add` and `source set` commands, the connect
 * form and the settings page. Every command loads every manifest, so a manifest imports no large module.
 */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import type { Classification } from "#lib/catalog/classification.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { CollectionSpec, Connector, Secrets } from "./connector.ts";

export interface SettingSpec {
  /** The placeholder of the command-line option's value: `path` gives `--name <path>`. */
  argument: string;
  description: string;
  /** How the command line takes a list: by repeating the option, or also separated by commas. */
  list?: "repeated" | "comma-separated";
  /** Excludes the setting from `source set`. */
  isImmutable?: boolean;
  /** Marks a secret. Its value is stored with the encrypted credentials, and the config has the result of this. */
  redact?(value: string): string;
  /** The form input. Omit it for hosts and paths, which only the operator may set, on the command line. */
  input?: SettingInput;
}

export interface SettingInput {
  label: string;
  hint?: string;
  /** For a list: labels by value, shown as checkboxes above the text input for other values. */
  checkboxes?: { legend: string; labels: Readonly<Record<string, string>>; checked: readonly string[] };
  /** Shows the input on the settings page of an existing source too. */
  isEditable?: boolean;
}

export type SettingSpecs<Settings = Record<string, unknown>> = {
  readonly [Name in keyof Settings]?: SettingSpec;
};

export interface CredentialSpec {
  /** The key in the source's secrets. */
  name: string;
  environmentVariable: string;
  label: string;
  hint?: string;
  /** The default is `password`. */
  inputType?: "text" | "multiline";
  isOptional?: boolean;
  /** Normalizes the entered text, and throws if it is invalid. */
  parse?(text: string): string;
}

export interface AuthenticationMethod {
  /** Completes "Use … instead". */
  title: string;
  credentials: readonly CredentialSpec[];
}

type Cursors = Readonly<Record<string, unknown>>;

export interface ConnectorManifest<Settings = unknown, Config = unknown, State = unknown> {
  title: string;
  /** One line for the command's help and the list of source types. */
  description: string;
  /** The user's input. Without it, the connector has no `source add` command and no connect page. */
  settingsSchema?: z.ZodType<Settings> & Pick<z.ZodObject, "shape">;
  settings?: SettingSpecs<Settings>;
  /** Alternatives. If several are complete, the last applies. */
  authenticationMethods?: readonly AuthenticationMethod[];
  allowsAnonymousAccess?: boolean;
  /** The stored settings, as returned by `Connector.configure`. */
  configSchema: z.ZodType<Config>;
  /** The inverse of `Connector.configure`. The default is the identity. */
  toSettings?(config: Config): Settings;
  getCollections(config: Config): readonly CollectionSpec[];
  /** Names the host or account for the settings page. It must not reveal a secret. */
  describeTarget?(config: Config): string;
  /** The source name that the connect form uses if none is entered. The default is the connector's kind. */
  getDefaultName?(settings: Settings): string;
  /** The text beside the connect form. */
  highlights?: readonly (readonly [title: string, text: string])[];
  /** The schedule of a new source, in UTC. */
  defaultCron?: string;
  /** If defined, `sync` also runs in `poll` mode at this interval while the dashboard is serving. */
  getPollIntervalMs?(config: Config): number;
  /** The connector yields feed batches only, so its collections have no snapshots. */
  isFeed?: boolean;
  /** For a first load that spans several runs. The default is whether a sync has succeeded. */
  isFirstLoadComplete?(cursors: Cursors): boolean;
  /** Returns `cursors` without any id for which `isErased` holds. Required if a cursor can contain an entity id. */
  eraseFromCursors?(cursors: Cursors, isErased: (id: string) => boolean): Cursors;
  /** The connector does not request sensitive fields until an admin enables their class. */
  blocksSensitiveClasses?: boolean;
  /** Returns the default policy of a field that release 0.1.0 stored, where the generic rules would be wrong. */
  classifyReleasedField?(field: Field): Classification | undefined;
  /** A request can invalidate the credentials, so only a saved source offers a connection test. */
  rotatesCredentials?: boolean;
  /** `source add` saves the source without a connection test. */
  skipsTestOnAdd?: boolean;
  /** Imports and instantiates the implementation. It is called once per open installation. */
  createConnector(): Promise<Connector<Settings, Config, State>>;
}

/** Every day at 06:00. */
export const DAILY_CRON = "0 6 * * *";

/** Whether `text` is an http:// or https:// URL without credentials. */
export function isHttpUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

/** Parses a credential that is sent in a header or a form. It may have been copied with its `Bearer` prefix. */
export function parseToken(text: string): string {
  const token = text.trim().replace(/^Bearer\s+/i, "");
  if (/^[!-~]+$/.test(token)) return token;
  throw new FieldtrailError(
    "input",
    "A token or secret contains no spaces or non-ASCII characters. Copy it again.",
  );
}

/** Overrides an API's scheme, host and port. */
export const baseUrlSchema = z
  .string()
  .refine(
    isHttpUrl,
    "--base-url takes an http:// or https:// URL without credentials, such as http://127.0.0.1:8080.",
  )
  .transform((text) => new URL(text).origin);

export const BASE_URL_SETTING: SettingSpec = {
  argument: "url",
  description: "another scheme, host and port for the API",
};

export interface SettingDetails extends SettingSpec {
  name: string;
  /** The command-line option, such as `--base-url`. */
  flag: string;
  isRequired: boolean;
  defaultValue: unknown;
  choices?: readonly string[];
}

/** Combines each setting's spec with the constraints in its schema. */
export function listSettings({
  settingsSchema,
  settings = {},
}: {
  settingsSchema?: Pick<z.ZodObject, "shape">;
  settings?: object;
}): SettingDetails[] {
  return Object.entries(settings as Record<string, SettingSpec>).map(([name, spec]) => {
    const schema = settingsSchema?.shape[name] as z.ZodType & Partial<Pick<z.ZodOptional, "unwrap">>;
    const { success, data: defaultValue } = schema.safeParse(undefined);
    const { options: choices } = (schema.unwrap?.() ?? schema) as Partial<z.ZodEnum<Record<string, string>>>;
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return { ...spec, name, flag, isRequired: !success, defaultValue, choices };
  });
}

/** Whether the connect form has an input for every required setting. */
export function hasConnectForm(manifest: ConnectorManifest): boolean {
  return listSettings(manifest).every(({ isRequired, input }) => input || !isRequired);
}

export function parseSettings({ settingsSchema, title }: ConnectorManifest, values: object): unknown {
  if (!settingsSchema) throw new FieldtrailError("input", `This source type (${title}) has no settings.`);
  const result = settingsSchema.safeParse(values, {
    error: ({ path }) => `The setting "${path?.join(".")}" is missing or invalid.`,
  });
  if (result.success) return result.data;
  throw new FieldtrailError("input", result.error.issues.map(({ message }) => message).join(" "));
}

/** Moves the secret settings that `input` has from the parsed `settings` to `secrets`. */
export function extractSecretSettings(
  manifest: ConnectorManifest,
  settings: unknown,
  input: Readonly<Record<string, unknown>> = {},
): { settings: unknown; secrets?: Secrets } {
  const redacted = { ...(settings as Record<string, string>) };
  let secrets: Secrets | undefined;
  for (const { name, redact } of listSettings(manifest)) {
    const value = redacted[name];
    if (!redact || value === undefined || input[name] === undefined) continue;
    secrets = { ...secrets, [name]: value };
    redacted[name] = redact(value);
  }
  return { settings: redacted, secrets };
}

/** Credentials by name from a form, or by variable from an environment. */
export interface CredentialInput {
  origin: "form" | "environment";
  values: Readonly<Record<string, string | undefined>>;
}

function readCredential(spec: CredentialSpec, { origin, values }: CredentialInput): string | undefined {
  const text = values[origin === "form" ? spec.name : spec.environmentVariable];
  return text?.trim() ? text : undefined;
}

export function hasCredentialInput(manifest: ConnectorManifest, input: CredentialInput): boolean {
  return (manifest.authenticationMethods ?? []).some(({ credentials }) =>
    credentials.some((spec) => readCredential(spec, input)),
  );
}

/** Returns the secrets of the last complete authentication method, or undefined if none is needed. */
export function parseCredentials(manifest: ConnectorManifest, input: CredentialInput): Secrets | undefined {
  const { authenticationMethods = [], allowsAnonymousAccess = authenticationMethods.length === 0 } = manifest;
  const method = authenticationMethods.findLast(({ credentials }) =>
    credentials.every((spec) => spec.isOptional || readCredential(spec, input)),
  );
  if (method) {
    const entries = method.credentials.flatMap((spec) => {
      const text = readCredential(spec, input);
      return text ? [[spec.name, spec.parse?.(text) ?? text] as const] : [];
    });
    return Object.fromEntries(entries);
  }
  if (allowsAnonymousAccess && !hasCredentialInput(manifest, input)) return undefined;
  const action = input.origin === "form" ? "Enter" : "Set";
  const names = describeCredentials(manifest, input.origin);
  throw new FieldtrailError("input", `The credentials are missing or incomplete. ${action} ${names}.`);
}

/** Lists the required credentials of each method, as in `A, or B and C`. */
export function describeCredentials(manifest: ConnectorManifest, origin: CredentialInput["origin"]): string {
  return (manifest.authenticationMethods ?? [])
    .map(({ credentials }) =>
      credentials
        .filter(({ isOptional }) => !isOptional)
        .map((spec) => (origin === "form" ? `"${spec.label}"` : spec.environmentVariable))
        .join(" and "),
    )
    .join(", or ");
}
