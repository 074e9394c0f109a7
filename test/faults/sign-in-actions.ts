/** The writes of signing in, for the user of the source `name`. Tokens are kept in files, for actions in other processes. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addUser } from "#lib/auth/accounts.ts";
import { verifyPassword } from "#lib/auth/passwords.ts";
import { endSession, findSessionViewer } from "#lib/auth/sessions.ts";
import { changePassword, signIn } from "#lib/auth/sign-in.ts";
import { acceptSignInLink } from "#lib/auth/sign-in-links.ts";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { commandLine } from "#lib/auth/viewer.ts";

const ATTEMPT = { password: "the first long password", address: "127.0.0.1" };
const NEW_PASSWORD = "the second long password";

const getEmail = (name) => `${name}@example.com`;
const getTokenPath = (app) => join(app.settings.dataDirectory, "token");
const readToken = (app) => readFileSync(getTokenPath(app), "utf8");

export const SIGN_IN_ACTIONS = {
  async invite(app, name) {
    const grants = { role: "analyst", sources: "all", restricted: false };
    const linkPath = await addUser(app, commandLine, { email: getEmail(name), ...grants });
    writeFileSync(getTokenPath(app), linkPath.replace("/join/", ""));
  },
  "accept-invitation": (app) => acceptSignInLink(app, { ...ATTEMPT, token: readToken(app), email: "" }),
  async "store-session"(app, name) {
    writeFileSync(getTokenPath(app), await signIn(app, { ...ATTEMPT, email: getEmail(name) }));
  },
  "sign-in": (app, name) => signIn(app, { ...ATTEMPT, email: getEmail(name) }),
  "sign-out": (app) => endSession(app, readToken(app)),
  "change-password": (app, name) =>
    changePassword(app, toViewer(getUser(app, getEmail(name))), { ...ATTEMPT, newPassword: NEW_PASSWORD }),
};

export async function readCredentials(app, name) {
  const { passwordHash, link, sessions } = getUser(app, getEmail(name));
  return [
    {
      hasLink: link !== undefined,
      hasFirstPassword: await verifyPassword(passwordHash, ATTEMPT.password),
      // A repeated sign-in adds a session each time.
      sessionCount: Math.min(sessions.length, 2),
      isStoredSessionValid: findSessionViewer(app, readToken(app)) !== undefined,
    },
  ];
}
