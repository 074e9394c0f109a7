/** Limits the freed memory that the two allocators of a process with the embedded engine retain. */

/**
 * By default, the engine's jemalloc keeps freed pages for five seconds, and blocks of up to 32 KiB in a cache for each
 * thread. A decay of 0 would cost about 15% more CPU time.
 */
const JEMALLOC_OPTIONS = "dirty_decay_ms:250,tcache_max:4096";

/**
 * chdb copies each result with glibc's `malloc`, on one of libuv's threads. Unless this parameter is set, the arena of
 * each thread keeps up to twice the largest block that was freed so far, which is over 100 MiB in a large import.
 */
const M_MMAP_THRESHOLD = -3;
const MMAP_THRESHOLD_BYTES = 256 * 1024;

/** Call it before chdb is loaded. */
export function configureAllocators(): void {
  process.env.JE_MALLOC_CONF ??= JEMALLOC_OPTIONS;
  const { emitWarning } = process;
  // Loading `node:ffi` warns that it is experimental, which would appear in the output of every command.
  process.emitWarning = () => undefined;
  try {
    using libc = process
      .getBuiltinModule("node:ffi")
      .dlopen("libc.so.6", { mallopt: { arguments: ["i32", "i32"], return: "i32" } });
    libc.functions.mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
  } catch {
    // The C library is not glibc.
  } finally {
    process.emitWarning = emitWarning;
  }
}
