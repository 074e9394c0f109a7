import { LINK_DAYS } from "#lib/auth/accounts.ts";
import type { AuthServices } from "#lib/auth/services.ts";
import { normalizeEmail } from "#lib/auth/users.ts";
import { sendEmail } from "./email.ts";

const TEXTS = {
  invitation: ["You are invited to Fieldtrail", "An admin has invited you to Fieldtrail."],
  reset: ["Your Fieldtrail sign-in was reset", "An admin has reset your Fieldtrail sign-in."],
} as const;

export type AccountLinkKind = keyof typeof TEXTS;

/**
 * Emails a one-time link, and returns a sentence that tells the admin the result, or undefined without an SMTP server.
 * It is not queued, because the token is stored only as a hash. The caller shows the link in either case.
 */
export async function emailAccountLink(
  { settings }: Pick<AuthServices, "settings">,
  kind: AccountLinkKind,
  email: string,
  link: string,
): Promise<string | undefined> {
  if (!settings.smtp) return undefined;
  const to = normalizeEmail(email);
  const [subject, introduction] = TEXTS[kind];
  const text = `${introduction} Open this link to sign in:\n\n${link}\n\nIt works once, for ${LINK_DAYS} days.\n`;
  return sendEmail(settings.smtp, { to, subject, text }).then(
    () => `The link was emailed to ${to}.`,
    (error: Error) => `The link could not be emailed. ${error.message}`,
  );
}
