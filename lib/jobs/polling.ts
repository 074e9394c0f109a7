import { scheduler } from "#lib/auth/viewer.ts";
import { findManifest } from "#lib/connectors/registry.ts";
import { listSources } from "#lib/sources/registry.ts";
import type { SourceServices } from "#lib/sources/services.ts";
import { startSync } from "#lib/sources/sync.ts";
import type { PeriodicTask } from "./scheduler.ts";

/** Starts each due poll of the sources whose connector polls. A running poll is not started again. */
export function createPollTask(services: SourceServices): PeriodicTask {
  const dueAt = new Map<string, number>();
  const startDuePolls = async (): Promise<void> => {
    const polls = listSources(services).map(async ({ name, kind, config }) => {
      const manifest = findManifest(kind);
      if (!manifest?.getPollIntervalMs || services.now() < (dueAt.get(name) ?? 0)) return;
      dueAt.set(name, Infinity);
      let next = services.now() + 60_000;
      try {
        next = services.now() + manifest.getPollIntervalMs(manifest.configSchema.parse(config));
        await startSync(services, scheduler, name, { mode: "poll" }).finished;
      } finally {
        dueAt.set(name, next);
      }
    });
    await Promise.all(polls);
  };
  return { name: "poll", intervalMs: 500, run: startDuePolls };
}
