import { argon2, randomBytes, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import { FieldtrailError } from "#lib/errors.ts";
import type { StorageServices } from "#lib/storage/services.ts";

export const MIN_PASSWORD_LENGTH = 8;
const MAX_PASSWORD_LENGTH = 1024;

/** OWASP's first recommended Argon2id parameters. `memory` is in KiB. */
const DEFAULT_COST = { memory: 19_456, passes: 2, parallelism: 1 };
/** A hash in the PHC string format. */
const STORED_HASH = /^\$argon2id\$v=19\$m=(\d+),t=(\d+),p=(\d+)\$([^$]+)\$([^$]+)$/;

function deriveTag(password: string, nonce: Buffer, cost = DEFAULT_COST): Promise<Buffer> {
  return promisify(argon2)("argon2id", {
    message: password.normalize("NFKC"),
    nonce,
    tagLength: 32,
    ...cost,
  });
}

async function hashPassword(password: string): Promise<string> {
  const nonce = randomBytes(16);
  const encoded = [nonce, await deriveTag(password, nonce)].map((bytes) =>
    bytes.toBase64({ omitPadding: true }),
  );
  const { memory, passes, parallelism } = DEFAULT_COST;
  return `$argon2id$v=19$m=${memory},t=${passes},p=${parallelism}$${encoded.join("$")}`;
}

export function requirePasswordSignIn({ settings }: Pick<StorageServices, "settings">): void {
  if (!settings.allowsPasswords)
    throw new FieldtrailError(
      "input",
      "Passwords are turned off by FIELDTRAIL_PASSWORDS. Use single sign-on.",
    );
}

export async function hashNewPassword(password: string): Promise<string> {
  const { length } = [...password];
  if (length >= MIN_PASSWORD_LENGTH && length <= MAX_PASSWORD_LENGTH) return hashPassword(password);
  throw new FieldtrailError(
    "input",
    `A password must have from ${MIN_PASSWORD_LENGTH} to ${MAX_PASSWORD_LENGTH} characters.`,
  );
}

/** Hashes the password even when `storedHash` is undefined, so that timing does not reveal which accounts exist. */
export async function verifyPassword(storedHash: string | undefined, password: string): Promise<boolean> {
  const [, memory, passes, parallelism, nonce, tag] = STORED_HASH.exec(storedHash ?? "") ?? [];
  if (!nonce || !tag) return hashPassword(password).then(() => false);
  const cost = { memory: Number(memory), passes: Number(passes), parallelism: Number(parallelism) };
  return timingSafeEqual(
    await deriveTag(password, Buffer.from(nonce, "base64"), cost),
    Buffer.from(tag, "base64"),
  );
}
