/** A read-only SFTP session with a pinned host key. */
import { hash } from "node:crypto";
import { once } from "node:events";
import { promisify } from "node:util";
import ssh2, {
  type FileEntryWithStats,
  type ServerHostKeyAlgorithm,
  type SFTPWrapper,
  type Stats,
} from "ssh2";
import type { ConnectionContext, Secrets } from "#lib/connectors/connector.ts";
import { type Attempt, ConnectionError, runWithRetries } from "#lib/connectors/retry.ts";
import { FieldtrailError, isExpectedError } from "#lib/errors.ts";
import type { SftpConfig } from "./config.ts";

/** A server presents one key per connection, so each family is tried until one has the pinned fingerprint. */
const HOST_KEY_FAMILIES: readonly ServerHostKeyAlgorithm[][] = [
  ["ssh-ed25519"],
  ["ecdsa-sha2-nistp256", "ecdsa-sha2-nistp384", "ecdsa-sha2-nistp521"],
  ["rsa-sha2-512", "rsa-sha2-256", "ssh-rsa"],
];

/** SFTP status codes. */
const [NO_SUCH_FILE, PERMISSION_DENIED] = [2, 3];

const READ_SIZE = 32_768;
/** Concurrent read requests, so that throughput does not depend on latency. */
const READ_CONCURRENCY = 32;

export class SftpSession {
  private readonly sftp: SFTPWrapper;
  private readonly attempt: Attempt;

  constructor(sftp: SFTPWrapper, attempt: Attempt) {
    this.sftp = sftp;
    this.attempt = attempt;
  }

  /** Returns undefined if `path` does not exist. */
  async getStats(path: string): Promise<Stats | undefined> {
    return this.sendRequest<Stats>(path, (callback) => this.sftp.stat(path, callback)).catch(
      (error: unknown) => {
        if (isExpectedError(error) && (error.cause as { code?: unknown })?.code === NO_SUCH_FILE)
          return undefined;
        throw error;
      },
    );
  }

  listDirectory(path: string): Promise<FileEntryWithStats[]> {
    return this.sendRequest(path, (callback) => this.sftp.readdir(path, callback));
  }

  /** Yields the first `size` bytes of `path`, or fewer if the file was truncated. */
  async *readFile(path: string, size: number): AsyncGenerator<Buffer> {
    const handle = await this.sendRequest<Buffer>(path, (callback) => this.sftp.open(path, "r", callback));
    const readRange = async (position: number): Promise<Buffer> => {
      const buffer = Buffer.allocUnsafe(Math.min(READ_SIZE, size - position));
      let length = 0;
      // A server may return fewer bytes than requested.
      for (let byteCount = -1; length < buffer.length && byteCount !== 0; length += byteCount) {
        byteCount = await this.sendRequest<number>(path, (callback) =>
          this.sftp.read(handle, buffer, length, buffer.length - length, position + length, callback),
        );
      }
      return buffer.subarray(0, length);
    };
    for (let start = 0; start < size; start += READ_SIZE * READ_CONCURRENCY) {
      const length = Math.min(READ_CONCURRENCY, Math.ceil((size - start) / READ_SIZE));
      yield* await Promise.all(Array.from({ length }, (_, index) => readRange(start + index * READ_SIZE)));
    }
  }

  private async sendRequest<T>(
    path: string,
    request: (callback: (error: Error | null | undefined, result: T) => void) => void,
  ): Promise<T> {
    try {
      const result = await promisify<T>(request)();
      this.attempt.resetTimeout();
      return result;
    } catch (cause) {
      const { code } = cause as { code?: unknown };
      if (code !== NO_SUCH_FILE && code !== PERMISSION_DENIED)
        throw new ConnectionError(`The SFTP server failed to read ${path}.`, { cause });
      const problem = code === NO_SUCH_FILE ? "does not exist" : "is not readable by this user";
      throw new FieldtrailError("input", `${path} ${problem} on the SFTP server. Check --path.`, { cause });
    }
  }
}

/** Runs `operation` on a new connection. If the connection fails, it is repeated on another. */
export function runSftpSession<T>(
  config: SftpConfig,
  { secrets, signal, failFast, reportRetry }: ConnectionContext,
  operation: (session: SftpSession) => Promise<T>,
): Promise<T> {
  if (secrets.privateKey && ssh2.utils.parseKey(secrets.privateKey, secrets.passphrase) instanceof Error) {
    throw new FieldtrailError(
      "input",
      "The private key cannot be read. Give the content of an OpenSSH, PEM RSA or PuTTY key file, and its passphrase if it has one.",
    );
  }
  return runWithRetries({ service: config.host, signal, failFast, reportRetry }, async (attempt) => {
    const client = await connectToPinnedHost(config, secrets, attempt.signal);
    // A request on a connection that is already closed never completes.
    const disconnection = once(client, "close", { signal: attempt.signal }).finally(() => {
      throw new ConnectionError(`The connection to ${config.host} was closed.`);
    });
    const runOperation = async (): Promise<T> => {
      const sftp = await promisify(client.sftp.bind(client))().catch((cause: unknown) => {
        throw new ConnectionError(`${config.host} did not start an SFTP session.`, { cause });
      });
      // Errors also reach the pending requests.
      sftp.on("error", () => undefined);
      return operation(new SftpSession(sftp, attempt));
    };
    try {
      return await Promise.race([runOperation(), disconnection as Promise<never>]);
    } finally {
      client.end().destroy();
    }
  });
}

async function connectToPinnedHost(
  { host, port, user, hostKey }: SftpConfig,
  { password, privateKey, passphrase }: Secrets,
  signal: AbortSignal,
): Promise<ssh2.Client> {
  const presentedFingerprints: string[] = [];
  for (const serverHostKey of HOST_KEY_FAMILIES) {
    const client = new ssh2.Client();
    // An error after the handshake also closes the connection, which is reported instead.
    client.on("error", () => undefined);
    client.connect({
      host,
      port,
      username: user,
      password,
      privateKey,
      passphrase,
      readyTimeout: 0,
      algorithms: { serverHostKey },
      hostVerifier(key: Buffer): boolean {
        const fingerprint = `SHA256:${hash("sha256", key, "base64").replace(/=$/, "")}`;
        presentedFingerprints.push(fingerprint);
        return fingerprint === hostKey;
      },
    });
    try {
      await once(client, "ready", { signal });
      return client.setNoDelay(true);
    } catch (cause) {
      client.destroy();
      const { level, code, message } = cause as { level?: string; code?: string; message: string };
      if (level === "client-authentication")
        throw new FieldtrailError("source", `${host} rejected the credentials of the user "${user}".`, {
          cause,
        });
      // ssh2 has no error code for a rejected or unsupported host key.
      if (level !== "handshake" || !/host (key|denied)/i.test(message))
        throw new ConnectionError(
          `Could not reach the SFTP server at ${host}:${port} (${level === "client-socket" ? code : message}).`,
          { cause },
        );
    }
  }
  throw new FieldtrailError(
    "source",
    `${host} does not have the pinned host key ${hostKey}, so no credentials were sent. It presented ${presentedFingerprints.join(", ") || "no supported key"}. If its operator confirms a new key, pin that with --host-key, in \`source add sftp\` or \`source set sftp\`.`,
  );
}
