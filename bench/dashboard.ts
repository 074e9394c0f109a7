/** Starts the built dashboard on an installation, and requests pages as a signed-in user. */
import type { ChildProcess } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getPackageRoot } from "#lib/package-root.ts";
import type { Installation } from "./installation.ts";

interface Server {
  url: string;
  child: ChildProcess;
  log(): string;
  stop(): Promise<unknown>;
}

// The test helpers are untyped, so they are imported by path.
const { startServer } = await import(join(getPackageRoot(), "test/process.ts"));
const { addAndSignIn } = await import(join(getPackageRoot(), "test/sign-in.ts"));

/** The markup that React emits when a streamed part of a page fails. */
const FAILED_PART = /\$RX\(|data-dgst="(?!BAILOUT)/;

export interface Dashboard {
  fetch(path: string): Promise<Response>;
  /** Returns the whole page, including streamed parts. Throws if any part failed. */
  load(path: string): Promise<string>;
  /** Returns the dashboard as a new user with the `user add` `options`. */
  signIn(options: string[]): Promise<Dashboard>;
  /** Returns the server's resident memory before `work` and its peak during it. Linux only. */
  measureMemory(work: () => Promise<unknown>): Promise<{ before: number; peak: number }>;
}

export async function withDashboard<T>(
  installation: Installation,
  work: (dashboard: Dashboard) => Promise<T>,
): Promise<T> {
  const dataDir = installation.env.FIELDTRAIL_DATA;
  const { url, child, log, stop }: Server = await startServer(dataDir, { env: installation.env });
  const readMemory = (name: string): number =>
    1024 * Number(readFileSync(`/proc/${child.pid}/status`, "utf8").match(`${name}:\\s+(\\d+)`)?.[1]);

  const signIn = async (options: string[]): Promise<Dashboard> => {
    const { header } = await addAndSignIn({ url, dataDir }, `${crypto.randomUUID()}@example.com`, options);
    const dashboard: Dashboard = {
      signIn,
      async fetch(path) {
        const response = await fetch(url + path, { headers: { cookie: header }, redirect: "manual" });
        if (!response.ok) throw new Error(`${path} gave ${response.status}.`);
        return response;
      },
      async load(path) {
        const page = await (await dashboard.fetch(path)).text();
        if (FAILED_PART.test(page)) throw new Error(`A part of ${path} failed.`);
        return page;
      },
      async measureMemory(work) {
        // This resets the kernel's high-water mark.
        writeFileSync(`/proc/${child.pid}/clear_refs`, "5");
        const before = readMemory("VmRSS");
        await work();
        return { before, peak: readMemory("VmHWM") };
      },
    };
    return dashboard;
  };

  try {
    return await work(await signIn(["--role", "admin"]));
  } catch (error) {
    console.error(`The dashboard's log:\n${log()}`);
    throw error;
  } finally {
    await stop();
  }
}
