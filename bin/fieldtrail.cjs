#!/usr/bin/env node
const { enableCompileCache, flushCompileCache } = require("node:module");

// Each embedded query holds one of libuv's threads. The pool's size is read when it is first used,
// which the ES module loader does at once, so this file is CommonJS.
process.env.UV_THREADPOOL_SIZE ??= "24";
enableCompileCache();

// By default, V8 lets the heap grow to four times its live size, which raises the peak memory of a large sync.
// Frequent collections would make V8 allocate the short-lived rows of an import in the old generation.
// Setting a V8 flag invalidates all compiled code that is cached afterwards, so it waits until start-up is over.
setTimeout(() => {
  flushCompileCache();
  require("node:v8").setFlagsFromString("--heap-growing-percent=50 --no-allocation-site-pretenuring");
}, 2000).unref();
import("../dist/main.js");
