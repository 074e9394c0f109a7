/** Maps the identity provider's groups to grants. */
import { auditUserChange } from "#lib/audit/entries.ts";
import { listSources } from "#lib/sources/registry.ts";
import { describeGrants } from "./accounts.ts";
import { type Grants, unionGrants } from "./grants.ts";
import type { AuthServices } from "./services.ts";
import { type User, updateUser } from "./users.ts";
import { identityProvider } from "./viewer.ts";

/** Returns undefined if none of `groups` is mapped. */
export function findGroupGrants(services: AuthServices, groups: readonly string[]): Grants | undefined {
  const memberships = groups.flatMap((group) => services.settings.oidc?.groupGrants?.get(group) ?? []);
  const sourceNames = listSources(services).map(({ name }) => name);
  return memberships.length > 0 ? unionGrants(memberships, sourceNames) : undefined;
}

/** A user who has left every mapped group loses all grants, sessions and API tokens. */
export async function applyGroups(
  services: AuthServices,
  user: User,
  groups: readonly string[],
): Promise<void> {
  const grants = findGroupGrants(services, groups);
  const changes = grants ?? { ...unionGrants([], []), sessions: [], apiTokens: [] };
  await updateUser(services, user.id, () => changes);
  if (describeGrants(changes) === describeGrants(user)) return;
  await auditUserChange(services, identityProvider, `made ${user.email} ${describeGrants(changes)}`);
}
