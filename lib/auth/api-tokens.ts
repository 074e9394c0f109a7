/** API tokens. A token acts as its user, with the grants that the user has at the time of each request. */

import { randomBytes } from "node:crypto";
import { z } from "zod";
import { auditUserChange } from "#lib/audit/entries.ts";
import type { AuditServices } from "#lib/audit/services.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { DAY_MS } from "#lib/time.ts";
import { issueToken, isTokenValid, parseTokenUserId } from "./tokens.ts";
import { getUser, isAccountConfirmed, normalizeEmail, toViewer, updateUser, userDocuments } from "./users.ts";
import { isAdmin, requireAdmin, type Viewer } from "./viewer.ts";

export const DEFAULT_TOKEN_DAYS = 90;
const MAX_TOKENS_PER_USER = 20;
/** Lets secret scanners recognize a token, and keeps it from starting with "-". */
const TOKEN_PREFIX = "fieldtrail_";

const DAYS_MESSAGE = "A token must expire after 1 to 365 days.";
const NAME_MESSAGE = "A token's name must have 1 to 60 characters.";
export const tokenRequestSchema = z.object({
  name: z.string().trim().min(1, NAME_MESSAGE).max(60, NAME_MESSAGE),
  days: z.coerce
    .number(DAYS_MESSAGE)
    .int(DAYS_MESSAGE)
    .min(1, DAYS_MESSAGE)
    .max(365, DAYS_MESSAGE)
    .default(DEFAULT_TOKEN_DAYS),
});

export interface ApiToken {
  id: string;
  email: string;
  name: string;
  createdAt: number;
  expiresAt: number;
}

/** Returns the token, which is not stored. Only an admin may create one for another user. */
export async function createApiToken(
  services: AuditServices,
  viewer: Viewer,
  email: string,
  request: z.input<typeof tokenRequestSchema>,
): Promise<string> {
  if (normalizeEmail(email) !== viewer.name) requireAdmin(viewer);
  const { data, error } = tokenRequestSchema.safeParse(request);
  if (error) throw new FieldtrailError("input", error.issues.map(({ message }) => message).join(" "));
  const user = getUser(services, email);
  const createdAt = services.now();
  const { token, storedToken } = issueToken(user.id, createdAt + data.days * DAY_MS);
  const id = randomBytes(6).toString("hex");
  await updateUser(services, user.id, ({ apiTokens }) => {
    const unexpired = apiTokens.filter(({ expiresAt }) => createdAt < expiresAt);
    if (unexpired.length >= MAX_TOKENS_PER_USER)
      throw new FieldtrailError(
        "input",
        `${user.email} already has ${MAX_TOKENS_PER_USER} tokens. Revoke one first.`,
      );
    return { apiTokens: [...unexpired, { ...storedToken, id, name: data.name, createdAt }] };
  });
  await auditUserChange(services, viewer, `created API token ${id} for ${user.email}`);
  return TOKEN_PREFIX + token;
}

/** Lists the viewer's own tokens, or every user's for an admin. */
export function listApiTokens(services: Pick<StorageServices, "metadata">, viewer: Viewer): ApiToken[] {
  return services.metadata
    .list(userDocuments)
    .filter(({ email }) => isAdmin(viewer) || email === viewer.name)
    .flatMap(({ email, apiTokens }) =>
      apiTokens.map(({ id, name, createdAt, expiresAt }) => ({ id, email, name, createdAt, expiresAt })),
    )
    .sort((a, b) => a.createdAt - b.createdAt);
}

export async function revokeApiToken(services: AuditServices, viewer: Viewer, id: string): Promise<void> {
  const token = listApiTokens(services, viewer).find((other) => other.id === id);
  if (!token) throw new FieldtrailError("not-found", "There is no token with that id. See `token list`.");
  await updateUser(services, getUser(services, token.email).id, ({ apiTokens }) => ({
    apiTokens: apiTokens.filter((other) => other.id !== id),
  }));
  await auditUserChange(services, viewer, `revoked API token ${id} of ${token.email}`);
}

/** Returns the viewer that `presentedToken` acts as, and the token's id. Runs no query. */
export function authenticateApiToken(
  services: Pick<StorageServices, "metadata" | "now" | "settings">,
  presentedToken: string,
): { viewer: Viewer; tokenId: string } | undefined {
  if (!presentedToken.startsWith(TOKEN_PREFIX)) return undefined;
  const token = presentedToken.slice(TOKEN_PREFIX.length);
  const user = services.metadata.get(userDocuments, parseTokenUserId(token));
  const match = user?.apiTokens.find((stored) => isTokenValid(stored, token, services.now()));
  if (!user || !match || !isAccountConfirmed(services, user)) return undefined;
  return { viewer: toViewer(user), tokenId: match.id };
}
