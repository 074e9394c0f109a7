/** Source credentials are stored encrypted, under a key that is not in the database. */
import type { Secrets } from "#lib/connectors/connector.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { StorageServices } from "#lib/storage/services.ts";

export async function encryptSecrets(
  services: Pick<StorageServices, "secretKey">,
  secrets: Secrets,
): Promise<string> {
  const { CompactEncrypt } = await import("jose");
  return new CompactEncrypt(Buffer.from(JSON.stringify(secrets)))
    .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
    .encrypt(services.secretKey.get());
}

export async function decryptSecrets(
  services: Pick<StorageServices, "secretKey">,
  ciphertext: string | undefined,
): Promise<Secrets> {
  if (!ciphertext) return {};
  const { compactDecrypt } = await import("jose");
  const { plaintext } = await compactDecrypt(ciphertext, services.secretKey.get()).catch((cause: unknown) => {
    const message = "The source's credentials were encrypted under another key. Enter them again.";
    throw new FieldtrailError("source", message, { cause });
  });
  return JSON.parse(Buffer.from(plaintext).toString()) as Secrets;
}
