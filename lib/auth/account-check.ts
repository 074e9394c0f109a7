/** Asks the identity provider whether each user still has an account, by refreshing their token. */

import { auditUserChange } from "#lib/audit/entries.ts";
import type { PeriodicTask } from "#lib/jobs/scheduler.ts";
import { toLogFields } from "#lib/log.ts";
import type { OidcSettings } from "#lib/settings.ts";
import { decryptSecrets, encryptSecrets } from "#lib/sources/secrets.ts";
import { applyGroups } from "./groups.ts";
import { refreshIdentity } from "./oidc-client.ts";
import type { AuthServices } from "./services.ts";
import { type User, updateUser, userDocuments } from "./users.ts";
import { identityProvider } from "./viewer.ts";

async function checkAccount(services: AuthServices, settings: OidcSettings, user: User): Promise<void> {
  const { identity } = user;
  const { refreshToken } = await decryptSecrets(services, identity?.secrets);
  // A token must not be sent to another provider than the one that issued it.
  if (!refreshToken || !identity || new URL(identity.issuer).href !== new URL(settings.issuer).href) return;
  const refreshed = await refreshIdentity(settings, refreshToken);
  const secrets = refreshed && (await encryptSecrets(services, { refreshToken: refreshed.refreshToken }));
  let isCurrent = false;
  await updateUser(services, user.id, (stored) => {
    // A sign-in or a reset during the request has replaced the token.
    isCurrent = stored.identity?.secrets === identity.secrets;
    if (!isCurrent) return {};
    const confirmation = refreshed
      ? { confirmedAt: services.now() }
      : { confirmedAt: undefined, sessions: [] };
    return { identity: { ...identity, secrets }, ...confirmation };
  });
  if (!isCurrent) return;
  if (refreshed?.groups) await applyGroups(services, user, refreshed.groups);
  if (!refreshed)
    await auditUserChange(
      services,
      identityProvider,
      `signed out ${user.email}, and paused their alerts and API tokens`,
    );
}

export function createAccountCheckTask(services: AuthServices): PeriodicTask {
  const { oidc } = services.settings;
  let isRunning = false;
  return {
    name: "account check",
    intervalMs: 15 * 60_000,
    async run() {
      // A provider that rotates refresh tokens revokes them all if one is used twice.
      if (!oidc || isRunning) return;
      isRunning = true;
      for (const user of services.metadata.list(userDocuments))
        await checkAccount(services, oidc, user).catch((error: unknown) =>
          services.log.warn(toLogFields(error), "An account could not be checked at the identity provider"),
        );
      isRunning = false;
    },
  };
}
