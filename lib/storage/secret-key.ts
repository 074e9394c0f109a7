import { randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Settings } from "#lib/settings.ts";

/** The installation's 256-bit key: FIELDTRAIL_SECRET_KEY, or else a private file that is created on first use. */
export class SecretKeyStore {
  private readonly file: string;
  private readonly configuredKey?: string;
  private key?: Buffer;

  constructor({ dataDirectory, secretKey }: Settings) {
    this.file = join(dataDirectory, "secret.key");
    this.configuredKey = secretKey;
  }

  get(): Buffer {
    this.key ??= Buffer.from(this.configuredKey ?? this.readFile(), "hex");
    return this.key;
  }

  /** Installs a restored key. A different existing key is kept beside it, because other data may need it. */
  replaceFile(hex: string, now: number): void {
    if (!existsSync(this.file)) this.writeFile(hex);
    else if (this.readFile() !== hex) this.writeFile(hex, `${this.file}.until-${now}`);
    this.key = undefined;
  }

  private readFile(): string {
    if (!existsSync(this.file)) this.writeFile(randomBytes(32).toString("hex"));
    return readFileSync(this.file, "utf8").trim();
  }

  /** Writes a temporary file and renames it, so that a crash cannot leave a partial key. */
  private writeFile(hex: string, previousKeyPath?: string): void {
    writeFileSync(`${this.file}.new`, hex, { mode: 0o600, flush: true });
    if (previousKeyPath) linkSync(this.file, previousKeyPath);
    renameSync(`${this.file}.new`, this.file);
    const directory = openSync(dirname(this.file), "r");
    fsyncSync(directory);
    closeSync(directory);
  }
}
