/** Searches all files under a directory for strings, including ClickHouse's compressed blocks. */
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { zstdDecompressSync } from "node:zlib";
import lz4 from "lz4js";

const [CHECKSUM_BYTES, HEADER_BYTES] = [16, 9];
const DECOMPRESSORS = {
  2: (body) => body,
  130(body, size) {
    const output = new Uint8Array(size);
    lz4.decompressBlock(body, output, 0, body.length, 0);
    return output;
  },
  144: (body) => zstdDecompressSync(body),
  // A codec chain, which only numeric columns use.
  145: () => new Uint8Array(),
};

/**
 * Decompresses a file of blocks. Each block has a checksum, a method, the compressed and uncompressed sizes,
 * and a body.
 */
function decompressBlocks(bytes) {
  const blocks = [];
  for (let offset = CHECKSUM_BYTES; offset + HEADER_BYTES <= bytes.length;) {
    const [method, size] = [DECOMPRESSORS[bytes[offset]], bytes.readUInt32LE(offset + 1)];
    if (!method) throw new Error(`Compression method ${bytes[offset]} is not supported by this search.`);
    // A part that is being written can end in the middle of a block.
    if (offset + size > bytes.length) break;
    blocks.push(method(bytes.subarray(offset + HEADER_BYTES, offset + size), bytes.readUInt32LE(offset + 5)));
    offset += size + CHECKSUM_BYTES;
  }
  return Buffer.concat(blocks);
}

/**
 * Returns the paths of the files that contain any of `needles`. The search restarts if a merge moves a part.
 */
export function findFilesContaining(directory, ...needles) {
  try {
    return readdirSync(directory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((file) => {
        const bytes = readFileSync(file);
        const haystacks = [file, bytes, /\.(bin|cidx)$/.test(file) ? decompressBlocks(bytes) : ""];
        return needles.some((needle) => haystacks.some((haystack) => haystack.includes(needle)));
      })
      .map((file) => relative(directory, file));
  } catch (error) {
    if (error.code !== "ENOENT" || error.path === directory) throw error;
    return findFilesContaining(directory, ...needles);
  }
}

/** Like `findFilesContaining`, for an app's data directory and its table directories. */
export function findStoredFilesContaining({ settings: { dataDirectory, database } }, ...needles) {
  const directories = [
    dataDirectory,
    ...(database.url ? listServerTableDirectories(database.name) : [database.directory]),
  ];
  return directories.flatMap((directory) => findFilesContaining(directory, ...needles));
}

function listServerTableDirectories(database) {
  const links = join(process.env.TEST_SERVER_DIRECTORY, "data", database);
  return readdirSync(links).map((table) => realpathSync(join(links, table)));
}
