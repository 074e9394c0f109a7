import { execFile, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { getPackageRoot } from "#lib/package-root.ts";
import { measureTime } from "./report.ts";
import type { Tasks } from "./tasks.ts";
import type { Measurement, TaskRequest } from "./worker.ts";

type Input<Task extends keyof Tasks> = Parameters<Tasks[Task]>[1];

const BIN = join(getPackageRoot(), "bin/fieldtrail.cjs");

/** A temporary data directory and database. Each task on it runs in a new process. */
export class Installation {
  readonly directory: string;
  readonly env: NodeJS.ProcessEnv;

  private constructor(directory: string) {
    this.directory = directory;
    this.env = {
      ...process.env,
      FIELDTRAIL_DATA: join(directory, "data"),
      CLICKHOUSE_DATABASE: `bench_${crypto.randomUUID().slice(0, 8)}`,
      // As in bin/fieldtrail.cjs.
      UV_THREADPOOL_SIZE: "24",
    };
  }

  /** Runs `work` on an empty installation, and deletes it afterwards. */
  static async use<T>(work: (installation: Installation) => Promise<T>): Promise<T> {
    const installation = new Installation(await mkdtemp(join(tmpdir(), "fieldtrail-bench-")));
    try {
      return await work(installation);
    } finally {
      if (process.env.CLICKHOUSE_URL) await installation.runTask("dropDatabase");
      await rm(installation.directory, { recursive: true, force: true });
    }
  }

  async measureTask<Task extends keyof Tasks>(
    task: Task,
    input?: Input<Task>,
    warmUp: TaskRequest["warmUp"] = [],
  ): Promise<Measurement<Awaited<ReturnType<Tasks[Task]>>>> {
    // The heap flags are those of bin/fieldtrail.cjs.
    const execArgv = ["--heap-growing-percent=50", "--no-allocation-site-pretenuring"];
    const worker = fork(join(import.meta.dirname, "worker.ts"), { env: this.env, execArgv });
    let measurement: Measurement<never> | undefined;
    worker.once("message", (message: Measurement<never>) => {
      measurement = message;
    });
    worker.send({ task, input, warmUp } satisfies TaskRequest);
    await once(worker, "close");
    if (!measurement) throw new Error(`The task ${task} failed.`);
    return measurement;
  }

  async runTask<Task extends keyof Tasks>(
    task: Task,
    input?: Input<Task>,
  ): Promise<Awaited<ReturnType<Tasks[Task]>>> {
    return (await this.measureTask(task, input)).result;
  }

  runCommand(...args: string[]): Promise<{ stdout: string; stderr: string }> {
    return promisify(execFile)(process.execPath, [BIN, ...args], { env: this.env, maxBuffer: 2 ** 30 });
  }

  /** Returns the duration of a CLI command, and the peak memory of its whole process. */
  async measureCommand(...args: string[]): Promise<{ ms: number; peakBytes: number }> {
    const printPeak = `process.on("exit", () => console.log("\\n" + process.resourceUsage().maxRSS))`;
    const nodeArgs = [`--import=data:text/javascript,${encodeURIComponent(printPeak)}`, BIN, ...args];
    const started = performance.now();
    const { stdout } = await promisify(execFile)(process.execPath, nodeArgs, {
      env: this.env,
      maxBuffer: 2 ** 30,
    });
    return {
      ms: performance.now() - started,
      peakBytes: 1024 * Number(stdout.slice(stdout.trimEnd().lastIndexOf("\n"))),
    };
  }

  /** Returns the duration of a CLI command in milliseconds, including process start-up. */
  timeCommand(...args: string[]): Promise<number> {
    return measureTime(() => this.runCommand(...args));
  }
}

/** Runs `work` with one installation for Fieldtrail and one for the reference model. */
export function withInstallationPair<T>(
  work: (fieldtrail: Installation, reference: Installation) => Promise<T>,
): Promise<T> {
  return Installation.use((fieldtrail) => Installation.use((reference) => work(fieldtrail, reference)));
}

/** Throws unless both histories have the same checksum. Returns the number of changes. */
export async function assertEqualHistories(
  fieldtrail: Installation,
  reference: Installation,
): Promise<number> {
  const [a, b] = [
    await fieldtrail.runTask("getHistoryChecksum"),
    await reference.runTask("getReferenceChecksum"),
  ];
  if (a !== b) throw new Error(`The history checksum ${a} differs from the reference model's ${b}.`);
  return Number.parseInt(a, 10);
}
