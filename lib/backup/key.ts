/** Stored credentials and erasures require the secret key, so a backup carries it. */
import { createHmac } from "node:crypto";
import type { StorageServices } from "#lib/storage/services.ts";
import type { BackupHeader } from "./file.ts";

type KeyPart = Pick<BackupHeader, "key" | "keyCheck">;

function computeKeyCheck(key: Buffer): string {
  return createHmac("sha256", key).update("backup").digest("hex");
}

export function exportKey(services: Pick<StorageServices, "secretKey">, includesKey: boolean): KeyPart {
  const key = services.secretKey.get();
  return { keyCheck: computeKeyCheck(key), key: includesKey ? key.toString("hex") : undefined };
}

/** Returns whether the active secret key is now the backup's key. */
export function importKey(
  services: Pick<StorageServices, "now" | "secretKey">,
  { key, keyCheck }: KeyPart,
): boolean {
  if (key) services.secretKey.replaceFile(key, services.now());
  return computeKeyCheck(services.secretKey.get()) === keyCheck;
}
