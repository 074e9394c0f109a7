/** Passphrase encryption in the age format (age-encryption.org/v1), which the `age` program also decrypts. */
import { open } from "node:fs/promises";
import { FieldtrailError } from "#lib/errors.ts";

const AGE_SIGNATURE = "age-encryption.org/";

type Chunks = AsyncIterable<Uint8Array>;

function toWebStream(chunks: Chunks): ReadableStream<Uint8Array> {
  return (ReadableStream as unknown as { from(chunks: Chunks): ReadableStream<Uint8Array> }).from(chunks);
}

/** Returns false for a file that cannot be read: reading it as a backup reports the cause. */
export async function isEncrypted(path: string): Promise<boolean> {
  await using file = await open(path).catch(() => undefined);
  const start = await file?.read({ length: AGE_SIGNATURE.length }).catch(() => undefined);
  return start?.buffer.toString("latin1", 0, start.bytesRead) === AGE_SIGNATURE;
}

export async function* encryptChunks(chunks: Chunks, passphrase: string): Chunks {
  const encrypter = new (await import("age-encryption")).Encrypter();
  encrypter.setPassphrase(passphrase);
  yield* await encrypter.encrypt(toWebStream(chunks));
}

export async function* decryptChunks(chunks: Chunks, passphrase: string): Chunks {
  const decrypter = new (await import("age-encryption")).Decrypter();
  decrypter.addPassphrase(passphrase);
  yield* await decrypter.decrypt(toWebStream(chunks)).catch((cause: unknown) => {
    throw new FieldtrailError(
      "input",
      "The passphrase is wrong, or the backup's header is damaged. Nothing was restored.",
      { cause },
    );
  });
}
