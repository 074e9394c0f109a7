# Runs every check except the extended tests of vitest.config.ts and playwright.config.ts.
# Steps that use one core or wait on the network run concurrently.
set -euo pipefail

# Fails if any of the commands fails.
run_concurrently() {
  local pids=() status=0
  for command in "$@"; do
    bash -ec "$command" &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid" || status=1; done
  return $status
}

node scripts/ensure.cjs packages
run_concurrently "npm run -s lint" "node scripts/ensure.cjs cli dashboard"
export TEST_SUITE=standard
run_concurrently "vitest run" "node scripts/browser.mjs"
run_concurrently "npm run -s test:package" "npm run -s typecheck; npm run -s test:server -- lib/ingest/held"
playwright test
