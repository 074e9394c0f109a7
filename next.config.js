/** @type {import("next").NextConfig} */
export default {
  serverExternalPackages: [
    "chdb",
    "@clickhouse/client",
    "@node-rs/xxhash",
    "pg",
    "ssh2",
    "fs-native-extensions",
  ],
  // `npm test` runs tsc on the same files, so the build skips it, which speeds up the first start.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
  images: { unoptimized: true },
  experimental: { agentUpgrade: false, agentFeedback: false },
};
