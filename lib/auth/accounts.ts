/** User administration. */

import { randomBytes } from "node:crypto";
import { auditUserChange } from "#lib/audit/entries.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { getSource } from "#lib/sources/registry.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { DAY_MS } from "#lib/time.ts";
import { buildRestrictedGrant, type Grants, listCategories, mergeGrants, type RowScope } from "./grants.ts";
import { hashNewPassword, requirePasswordSignIn } from "./passwords.ts";
import { resolveScopes, type ScopeInput } from "./scopes.ts";
import type { AuthServices } from "./services.ts";
import { issueToken } from "./tokens.ts";
import {
  findUser,
  getUser,
  isEmailAddress,
  normalizeEmail,
  type User,
  updateUser,
  userDocuments,
} from "./users.ts";
import { commandLine, listGrantedSources, requireAdmin, type Viewer } from "./viewer.ts";

export const LINK_DAYS = 7;

export interface Account extends Grants {
  email: string;
  scopes: RowScope[];
  /** `invited` until the user has a password or has signed in through single sign-on. */
  status: "active" | "invited" | "link expired";
  signedInAt?: number;
}

export function listAccounts(services: Pick<StorageServices, "metadata" | "now">, viewer: Viewer): Account[] {
  requireAdmin(viewer);
  const getStatus = ({ passwordHash, identity, link }: User): Account["status"] => {
    if (passwordHash || identity) return "active";
    return link && services.now() < link.expiresAt ? "invited" : "link expired";
  };
  return services.metadata
    .list(userDocuments)
    .map((user) => {
      const { email, role, sources, restricted, scopes, signedInAt } = user;
      return { email, role, sources, restricted, scopes, signedInAt, status: getStatus(user) };
    })
    .sort((a, b) => a.email.localeCompare(b.email));
}

/** Returns the hash of `password` or, if it is undefined, an invitation link for choosing one. */
async function createCredentials(
  services: Pick<StorageServices, "now" | "settings">,
  id: string,
  password: string | undefined,
): Promise<{ stored: Pick<User, "passwordHash" | "link">; linkPath?: string }> {
  if (password !== undefined) {
    requirePasswordSignIn(services);
    return { stored: { passwordHash: await hashNewPassword(password), link: undefined } };
  }
  const { token, storedToken } = issueToken(id, services.now() + LINK_DAYS * DAY_MS);
  return { stored: { passwordHash: undefined, link: storedToken }, linkPath: `/join/${token}` };
}

/** Admins are stored with `restricted: false`, so that demotion to analyst does not grant restricted fields. */
function validateGrants(
  services: Pick<StorageServices, "metadata">,
  { role, sources, restricted }: Grants,
): Grants {
  if (sources !== "all") for (const name of sources) getSource(services, name);
  return {
    role,
    sources,
    restricted:
      role === "analyst" && buildRestrictedGrant((category) => listCategories(restricted).includes(category)),
  };
}

export function describeGrants(grants: Grants, scopes: readonly RowScope[] = []): string {
  const { role, restricted } = grants;
  if (role === "admin") return "an admin";
  const sources = listGrantedSources({ ...grants, scopes });
  const readable = sources === "all" ? "all sources" : sources.join(", ") || "no source";
  return `an analyst of ${readable}, ${restricted ? "with" : "without"} restricted fields${Array.isArray(restricted) ? ` (${restricted.join(", ")})` : ""}${describeScopes(scopes)}`;
}

/** Omits values and manager ids, which the audit log must not contain. */
function describeScopes(scopes: readonly RowScope[]): string {
  const limits = new Set(
    scopes.map((scope) => `${"field" in scope ? scope.field : "reporting line"} in ${scope.collection}`),
  );
  return limits.size > 0 ? `, limited by ${[...limits].join(", ")}` : "";
}

async function validateScopes(
  services: StorageServices,
  role: Grants["role"],
  inputs: readonly ScopeInput[],
): Promise<RowScope[]> {
  if (role === "admin" && inputs.length > 0)
    throw new FieldtrailError("input", "An admin sees everyone, so only an analyst can have a scope.");
  return resolveScopes(services, inputs);
}

/** Returns the invitation path if `password` is undefined. */
export async function addUser(
  services: AuthServices,
  viewer: Viewer,
  {
    email: enteredEmail,
    password,
    scopes: scopeInputs = [],
    ...grants
  }: Grants & { email: string; password?: string; scopes?: ScopeInput[] },
): Promise<string | undefined> {
  requireAdmin(viewer);
  const email = normalizeEmail(enteredEmail);
  if (!isEmailAddress(email))
    throw new FieldtrailError("input", `"${enteredEmail}" is not an email address.`);
  const scopes = await validateScopes(services, grants.role, scopeInputs);
  const id = randomBytes(9).toString("base64url");
  const { stored, linkPath } = await createCredentials(services, id, password);
  await services.userLock(async () => {
    if (findUser(services, email))
      throw new FieldtrailError("input", `${email} is already a user. Reset the user to issue a new link.`);
    await services.metadata.put(userDocuments, id, {
      id,
      email,
      ...validateGrants(services, grants),
      ...stored,
      scopes,
      sessions: [],
      apiTokens: [],
    });
  });
  await auditUserChange(services, viewer, `added ${email} as ${describeGrants(grants, scopes)}`);
  return linkPath;
}

/**
 * Runs `change` on the user with `email`. The viewer's role is checked again under the lock, and their own account is
 * rejected, so that concurrent changes always leave one admin.
 */
function changeOtherUser<T>(
  services: AuthServices,
  viewer: Viewer,
  email: string,
  change: (user: User) => Promise<T>,
): Promise<T> {
  requireAdmin(viewer);
  return services.userLock(() => {
    if (viewer.name !== commandLine.name && findUser(services, viewer.name)?.role !== "admin")
      throw new FieldtrailError("forbidden", "You are no longer an admin.");
    const user = getUser(services, email);
    if (user.email === viewer.name)
      throw new FieldtrailError("input", "You cannot change or remove your own account. Ask another admin.");
    return change(user);
  });
}

/** `base` is the user's grants when the caller started editing. Only the differences from it are applied. */
export async function setGrants(
  services: AuthServices,
  viewer: Viewer,
  email: string,
  { scopes: scopeInputs, ...changes }: Partial<Grants> & { scopes?: ScopeInput[] },
  base?: Grants,
): Promise<void> {
  await changeOtherUser(services, viewer, email, async (user) => {
    const grants = validateGrants(
      services,
      mergeGrants(user, base ?? user, { ...(base ?? user), ...changes }),
    );
    const scopes = scopeInputs ? await validateScopes(services, grants.role, scopeInputs) : user.scopes;
    await updateUser(services, user.id, () => ({ ...grants, scopes }));
    await auditUserChange(services, viewer, `made ${user.email} ${describeGrants(grants, scopes)}`);
  });
}

/** Ends the user's sessions and clears their credentials. Returns a reset link path if `password` is undefined. */
export async function resetUser(
  services: AuthServices,
  viewer: Viewer,
  email: string,
  password?: string,
): Promise<string | undefined> {
  return changeOtherUser(services, viewer, email, async (user) => {
    const { stored, linkPath } = await createCredentials(services, user.id, password);
    await updateUser(services, user.id, () => ({
      ...stored,
      identity: undefined,
      sessions: [],
      apiTokens: [],
    }));
    await auditUserChange(services, viewer, `reset ${user.email}`);
    return linkPath;
  });
}

export async function removeUser(services: AuthServices, viewer: Viewer, email: string): Promise<void> {
  await changeOtherUser(services, viewer, email, async (user) => {
    await services.metadata.delete(userDocuments, user.id);
    await auditUserChange(services, viewer, `removed ${user.email}`);
  });
}
