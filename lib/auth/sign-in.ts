/** Password sign-in. Each function returns the new session's token. */
import { auditUserChange, writeAuditEntry, writeGroupedAuditEntry } from "#lib/audit/entries.ts";
import { FieldtrailError, isExpectedError } from "#lib/errors.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { hashNewPassword, requirePasswordSignIn, verifyPassword } from "./passwords.ts";
import type { AuthServices } from "./services.ts";
import { startSession } from "./sessions.ts";
import { limitAttempts } from "./sign-in-limiter.ts";
import { findUser, normalizeEmail, type User } from "./users.ts";
import type { Viewer } from "./viewer.ts";

interface Attempt {
  password: string;
  /** The client's IP address. */
  address: string;
}

function createCredentialsError(): FieldtrailError {
  return new FieldtrailError("unauthenticated", "Wrong email or password.");
}

async function signInAndUpdateUser(
  services: AuthServices,
  { email, password, address }: Attempt & { email: string },
  change: Partial<User>,
): Promise<string> {
  requirePasswordSignIn(services);
  const user = findUser(services, email);
  // Attempts are keyed by the password hash, so a password reset also unlocks the account.
  const account = user?.passwordHash ?? normalizeEmail(email);
  const { isValid, retryDelayMs } = await limitAttempts(services, { account, address }, () =>
    verifyPassword(user?.passwordHash, password),
  );
  // An unknown email is not recorded, because it may be a mistyped password.
  const actor = { name: user?.email ?? "unknown" };
  if (retryDelayMs > 0) {
    await writeGroupedAuditEntry(services, actor, {
      action: "sign-in-failed",
      detail: `from ${address}: too many attempts`,
    });
    const minutes = Math.ceil(retryDelayMs / 60_000);
    throw new FieldtrailError(
      "forbidden",
      `Too many attempts. Try again in ${minutes === 1 ? "a minute" : `${minutes} minutes`}.`,
    );
  }
  if (!user || !isValid) {
    await writeAuditEntry(services, actor, { action: "sign-in-failed", detail: `from ${address}` });
    throw createCredentialsError();
  }
  return startSession(services, user, `from ${address}`, ({ passwordHash }) => {
    if (passwordHash !== user.passwordHash) throw createCredentialsError();
    return change;
  });
}

export function signIn(services: AuthServices, attempt: Attempt & { email: string }): Promise<string> {
  return signInAndUpdateUser(services, attempt, {});
}

/** Ends all of the viewer's existing sessions. */
export async function changePassword(
  services: AuthServices,
  viewer: Viewer,
  { newPassword, ...attempt }: Attempt & { newPassword: string },
): Promise<string> {
  const change = { passwordHash: await hashNewPassword(newPassword), sessions: [], link: undefined };
  const token = await signInAndUpdateUser(services, { ...attempt, email: viewer.name }, change).catch(
    (error: unknown) => {
      throw isExpectedError(error, "unauthenticated")
        ? new FieldtrailError("input", "That is not your current password.")
        : error;
    },
  );
  await auditUserChange(services, viewer, "changed their own password");
  return token;
}

export function hasPassword(
  services: Pick<StorageServices, "metadata" | "settings">,
  viewer: Viewer,
): boolean {
  return services.settings.allowsPasswords && findUser(services, viewer.name)?.passwordHash !== undefined;
}
