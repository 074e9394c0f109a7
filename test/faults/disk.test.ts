/** The disk fills during a command, or a write fails although there was space when the statement started. */
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory } from "../app.ts";
import { runFieldtrail } from "../process.ts";
import { EMBEDDED, getProgram, PROCESS_SCENARIOS, prepareScenario } from "./processes.ts";
import { getSeededRandom, runsAllFaults, scenarioPattern, timeout } from "./sampling.ts";

const canMount =
  spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", createTempDirectory()]).status === 0;

/** Mounts a small tmpfs in a mount namespace that ends with the command. */
const SCRIPT = `set -e
mount -t tmpfs -o size=64m none "$SMALL"
cp -a "$DATA" "$SMALL/data"
head -c $(( ($(df -k --output=avail "$SMALL" | tail -1) - FREE_KIB) * 1024 )) /dev/zero > "$SMALL/filler"
code=0
FIELDTRAIL_DATA="$SMALL/data" "$@" || code=$?
rm -r "$DATA"
cp -a "$SMALL/data" "$DATA"
exit $code`;

function runWrapped([program, ...wrapperArgs], args, env) {
  return new Promise((resolve) =>
    execFile(
      program,
      [...wrapperArgs, "sh", process.execPath, ...args],
      { env: { ...process.env, ...EMBEDDED, ...env } },
      (error, _, stderr) => resolve({ failed: error !== null, stderr }),
    ),
  );
}

/** Runs a command with `freeKib` of free space, and copies the resulting data back to `dataDirectory`. */
function runWithFreeSpace(dataDirectory, args, freeKib) {
  const mountPoint = join(createTempDirectory(), "small");
  for (const directory of [mountPoint, dataDirectory]) mkdirSync(directory, { recursive: true });
  const env = { SMALL: mountPoint, DATA: dataDirectory, FREE_KIB: freeKib };
  return runWrapped(["unshare", "-rm", "sh", "-c", SCRIPT], args, env);
}

/** Runs a command with a file size limit of `blocks` 512-byte blocks. */
function runWithFileSizeLimit(dataDirectory, args, blocks) {
  return runWrapped(["sh", "-c", `ulimit -f ${blocks}; exec "$@"`], args, { FIELDTRAIL_DATA: dataDirectory });
}

/** The engine reserves the last MiB, so just above 1,024 KiB some statements succeed and others fail. */
const sampleMarginalFreeKib = (title, i) => 1024 + Math.floor(getSeededRandom(title, "disk", i) * 300);

// A mutation without free space waits 30 s, which is too long for the default run.
const QUICK = {
  import: { freeKib: [sampleMarginalFreeKib("import", 1)], blocks: [2] },
  restore: { freeKib: [0] },
};

const FAULT_KINDS = [
  { fault: "a full disk", run: runWithFreeSpace, key: "freeKib" },
  { fault: "a failed file write", run: runWithFileSizeLimit, key: "blocks" },
];

function getAmounts(title) {
  const marginal = [1, 2, 3].map((i) => sampleMarginalFreeKib(title, i));
  if (scenarioPattern && !scenarioPattern.test(title)) return undefined;
  if (runsAllFaults) return { freeKib: [0, 8, 600, ...marginal], blocks: [0, 2, 4] };
  return scenarioPattern ? { freeKib: [600] } : QUICK[title];
}

const cases = PROCESS_SCENARIOS.flatMap((scenario) =>
  FAULT_KINDS.map((kind) => ({
    ...kind,
    scenario,
    title: scenario.title,
    amounts: getAmounts(scenario.title)?.[kind.key],
  })),
).filter(({ amounts }) => amounts);

test.for(cases)("$title survives $fault", { timeout }, async ({ scenario, run, amounts }, { skip }) => {
  skip(run === runWithFreeSpace && !canMount, "mounting a tmpfs with `unshare` is not permitted");
  const { args, copyTemplate, checkRecovery } = await prepareScenario(scenario, (dataDirectory, command) =>
    runFieldtrail(dataDirectory, command, { env: EMBEDDED, program: getProgram(command) }),
  );
  for (const amount of amounts) {
    const dataDirectory = copyTemplate();
    // Forces crash recovery, which alters a table.
    rmSync(join(dataDirectory, "tidy"), { force: true });
    const { failed, stderr } = await run(dataDirectory, [getProgram(args), ...args], amount);
    const fault = `${run.name} ${amount} (${stderr})`;
    if (failed || amount === 0 || (run === runWithFreeSpace && amount < 1024))
      expect(stderr, fault).toContain("disk is full");
    await checkRecovery(dataDirectory, { acknowledged: !failed, fault });
  }
});

test.skipIf(!canMount)("a disk that fills during a background merge loses no row", { timeout }, async () => {
  const program = join(import.meta.dirname, "merge-process.ts");
  const dataDirectory = join(createTempDirectory(), "data");
  const { stderr } = await runWithFreeSpace(dataDirectory, [program, "write"], 60_000);
  expect(stderr).toContain("a file write failed");
  const env = { ...process.env, ...EMBEDDED, FIELDTRAIL_DATA: dataDirectory };
  expect(execFileSync(process.execPath, [program, "count"], { env, encoding: "utf8" })).toBe("6000\n");
});
