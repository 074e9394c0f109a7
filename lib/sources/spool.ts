import { SpoolFile } from "#lib/connectors/source-files.ts";
import { toUserError } from "#lib/errors.ts";
import type { SourceServices } from "./services.ts";

/**
 * Writes a stream to a private temporary file, because an input may be read twice. The caller deletes the
 * file.
 */
export async function writeSpoolFile(
  services: Pick<SourceServices, "spoolDirectory">,
  name: string,
  bytes: AsyncIterable<Uint8Array>,
  signal?: AbortSignal,
): Promise<string> {
  const file = new SpoolFile(services.spoolDirectory);
  try {
    await file.writeChunks(name, bytes, signal);
    return file.path;
  } catch (error) {
    await file[Symbol.asyncDispose]();
    throw toUserError(error);
  }
}
