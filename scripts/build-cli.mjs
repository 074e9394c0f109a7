// Bundles the command line into dist/. Each dynamic import is a separate file, which keeps start-up fast.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

/** esbuild removes unused members only from a namespace import. Most of zod is unused, such as its locales. */
const zodNamespaceImport = {
  name: "zod-namespace-import",
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace('import { z } from "zod"', 'import * as z from "zod"'),
      loader: "ts",
    }));
  },
};

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["lib/cli/main.ts", "lib/connectors/files/spreadsheet/parse-process.ts"],
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node26",
  // These load native code or files of their own.
  external: ["chdb", "fs-native-extensions", "@node-rs/xxhash", "pg", "ssh2"],
  // Bundled CommonJS packages still call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  plugins: [zodNamespaceImport],
  logLevel: "warning",
});
