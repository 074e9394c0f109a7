import { resolve } from "node:path";
import { z } from "zod";
import { type Grants, grantsSchema } from "#lib/auth/grants.ts";
import { isCronExpression } from "#lib/jobs/cron.ts";
import { type Destination, destinationsSchema } from "#lib/notifications/destinations.ts";
import { getDataDirectory } from "./data-directory.ts";
import { FieldtrailError } from "./errors.ts";

const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address", abort: true });
const origin = httpUrl.transform((url) => new URL(url).origin);

const groupGrantsSchema = z.record(
  z.string(),
  z.strictObject({
    role: grantsSchema.shape.role,
    sources: grantsSchema.shape.sources.default("all"),
    restricted: grantsSchema.shape.restricted.default(false),
  }),
);

function parseGroupGrants(json: string, context: z.RefinementCtx): Map<string, Grants> {
  try {
    return new Map(Object.entries(groupGrantsSchema.parse(JSON.parse(json))));
  } catch {
    context.addIssue('must be JSON such as {"hr":{"role":"analyst","sources":["staff"],"restricted":true}}');
    return z.NEVER;
  }
}

export const environmentSchema = z.object({
  FIELDTRAIL_URL: origin.optional(),
  FIELDTRAIL_PROXIES: z.string().regex(/^\d$/, "must be a number from 0 to 9").transform(Number).default(0),
  FIELDTRAIL_BAMBOOHR_URL: origin.optional(),
  FIELDTRAIL_HUBSPOT_URL: origin.optional(),
  FIELDTRAIL_ENTRA_URL: origin.optional(),
  FIELDTRAIL_SECRET_KEY: z
    .string()
    .regex(/^[\da-f]{64}$/i, "must be 64 hexadecimal digits, as from `openssl rand -hex 32`")
    .optional(),
  FIELDTRAIL_METRICS_TOKEN: z
    .string()
    .regex(/^[!-~]{16,}$/, "must be at least 16 ASCII characters, without spaces")
    .optional(),
  FIELDTRAIL_WEBHOOK_URL: httpUrl.optional(),
  FIELDTRAIL_SMTP_URL: z
    .url({ protocol: /^smtps?$/, hostname: /./, error: "must be an smtp:// or smtps:// address" })
    .optional(),
  FIELDTRAIL_SMTP_FROM: z
    .string()
    .regex(/^.+@.+$/, "must be an email address")
    .optional(),
  FIELDTRAIL_DESTINATIONS: destinationsSchema.optional(),
  // The client would take the database and settings from a URL path or query.
  CLICKHOUSE_URL: httpUrl
    .regex(
      /^[^/]*\/\/[^/?#]*\/?$/,
      "must end after the host and port; the database goes in CLICKHOUSE_DATABASE",
    )
    .optional(),
  FIELDTRAIL_OIDC_ISSUER: z
    .url({ error: "must be an address" })
    .regex(/^(https:|http:\/\/(localhost|127\.0\.0\.1)[:/])/, "must be an https:// address")
    .optional(),
  FIELDTRAIL_OIDC_CLIENT_ID: z.string().optional(),
  FIELDTRAIL_OIDC_CLIENT_SECRET: z.string().optional(),
  FIELDTRAIL_OIDC_GROUPS: z.string().transform(parseGroupGrants).optional(),
  FIELDTRAIL_OIDC_GROUPS_CLAIM: z.string().default("groups"),
  FIELDTRAIL_BACKUP_PASSPHRASE: z.string().optional(),
  FIELDTRAIL_BACKUP_DIRECTORY: z.string().optional(),
  FIELDTRAIL_BACKUP_SCHEDULE: z
    .string()
    .refine(isCronExpression, 'must be a cron expression such as "0 2 * * *"')
    .default("0 2 * * *"),
  FIELDTRAIL_BACKUP_KEEP: z
    .string()
    .regex(/^[1-9]\d*$/, "must be a whole number above 0")
    .transform(Number)
    .default(14),
  FIELDTRAIL_PASSWORDS: z.enum(["on", "off"], "must be on or off").default("on"),
  CLICKHOUSE_DATABASE: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, "must be letters, digits and underscores")
    .default("fieldtrail"),
  CLICKHOUSE_USER: z.string().optional(),
  CLICKHOUSE_PASSWORD: z.string().optional(),
});

export type Environment = Readonly<Record<string, string | undefined>>;

export interface DatabaseSettings {
  /** The URL of a ClickHouse server. If undefined, the embedded engine runs in `directory`. */
  url?: string;
  directory: string;
  name: string;
  user?: string;
  password?: string;
  /** The duration of the writer lease on a server. */
  leaseMs: number;
}

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** If set, each sign-in replaces the user's grants with those of their groups. */
  groupGrants?: ReadonlyMap<string, Grants>;
  groupsClaim: string;
}

export interface SmtpSettings {
  /** May contain credentials. */
  url: string;
  from: string;
}

export interface Settings {
  dataDirectory: string;
  /** The dashboard's public origin, if it differs from the listening address. */
  url?: string;
  /** The number of proxies in front of the dashboard that append to X-Forwarded-For. */
  proxies: number;
  /** By connector kind: the API origin for new sources, such as a gateway or a simulator. */
  connectorUrls: Readonly<Record<string, string | undefined>>;
  /** Hex-encoded. If undefined, the key is read from a file in the data directory. */
  secretKey?: string;
  metricsToken?: string;
  webhookUrl?: string;
  smtp?: SmtpSettings;
  /** The Slack channels and webhooks that alerts may go to, by name. */
  destinations: ReadonlyMap<string, Destination>;
  /** The OpenID Connect provider, if single sign-on is enabled. */
  oidc?: OidcSettings;
  allowsPasswords: boolean;
  /** Backups are scheduled if `directory` is set. `cron` is in UTC. */
  backup: { passphrase?: string; directory?: string; cron: string; retainedCount: number };
  database: DatabaseSettings;
}

/** Validates the environment. An empty variable is treated as unset. */
export function readSettings(environment: Environment): Settings {
  const parsed = environmentSchema.safeParse(
    Object.fromEntries(Object.entries(environment).filter(([, value]) => value)),
  );
  if (!parsed.success) {
    const problems = parsed.error.issues.map((issue) => `${issue.path.join(".")} ${issue.message}.`);
    throw new FieldtrailError("input", problems.join(" "));
  }
  const env = parsed.data;
  if (env.FIELDTRAIL_BACKUP_DIRECTORY && !env.FIELDTRAIL_BACKUP_PASSPHRASE)
    throw new FieldtrailError("input", "FIELDTRAIL_BACKUP_DIRECTORY requires FIELDTRAIL_BACKUP_PASSPHRASE.");
  const { FIELDTRAIL_SMTP_URL: smtpUrl, FIELDTRAIL_SMTP_FROM: from } = env;
  if (smtpUrl && !from)
    throw new FieldtrailError("input", "FIELDTRAIL_SMTP_URL requires FIELDTRAIL_SMTP_FROM.");
  const dataDirectory = getDataDirectory(environment);
  return {
    dataDirectory,
    url: env.FIELDTRAIL_URL,
    proxies: env.FIELDTRAIL_PROXIES,
    connectorUrls: {
      bamboohr: env.FIELDTRAIL_BAMBOOHR_URL,
      hubspot: env.FIELDTRAIL_HUBSPOT_URL,
      entra: env.FIELDTRAIL_ENTRA_URL,
    },
    secretKey: env.FIELDTRAIL_SECRET_KEY,
    metricsToken: env.FIELDTRAIL_METRICS_TOKEN,
    webhookUrl: env.FIELDTRAIL_WEBHOOK_URL,
    smtp: smtpUrl && from ? { url: smtpUrl, from } : undefined,
    destinations: env.FIELDTRAIL_DESTINATIONS ?? new Map(),
    backup: {
      passphrase: env.FIELDTRAIL_BACKUP_PASSPHRASE,
      directory: env.FIELDTRAIL_BACKUP_DIRECTORY && resolve(env.FIELDTRAIL_BACKUP_DIRECTORY),
      cron: env.FIELDTRAIL_BACKUP_SCHEDULE,
      retainedCount: env.FIELDTRAIL_BACKUP_KEEP,
    },
    allowsPasswords: env.FIELDTRAIL_PASSWORDS === "on",
    oidc: parseOidcSettings(env),

    database: {
      url: env.CLICKHOUSE_URL,
      directory: resolve(dataDirectory, "clickhouse"),
      name: env.CLICKHOUSE_DATABASE,
      user: env.CLICKHOUSE_USER,
      password: env.CLICKHOUSE_PASSWORD,
      leaseMs: 30_000,
    },
  };
}

function parseOidcSettings({
  FIELDTRAIL_OIDC_ISSUER: issuer,
  FIELDTRAIL_OIDC_CLIENT_ID: clientId,
  FIELDTRAIL_OIDC_CLIENT_SECRET: clientSecret,
  FIELDTRAIL_OIDC_GROUPS: groupGrants,
  FIELDTRAIL_OIDC_GROUPS_CLAIM: groupsClaim,
  FIELDTRAIL_PASSWORDS: passwords,
}: z.infer<typeof environmentSchema>): OidcSettings | undefined {
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret, groupGrants, groupsClaim };
  if (!issuer && !clientId && !clientSecret && !groupGrants && passwords === "on") return undefined;
  throw new FieldtrailError(
    "input",
    "Single sign-on, which FIELDTRAIL_OIDC_GROUPS and FIELDTRAIL_PASSWORDS=off require, needs all of FIELDTRAIL_OIDC_ISSUER, FIELDTRAIL_OIDC_CLIENT_ID and FIELDTRAIL_OIDC_CLIENT_SECRET.",
  );
}
