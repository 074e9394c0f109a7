/**
 * The demo source: the BambooHR connector reading a generated company from a simulator started for each sync.
 * The second collection has the company's user accounts.
 */
import { z } from "zod";
import { startBamboohrSimulator } from "#lib/connectors/bamboohr/simulator/server.ts";
import { syncAccount } from "#lib/connectors/bamboohr/sync-account.ts";
import type { Connector } from "#lib/connectors/connector.ts";
import { buildAccountsBatch } from "./accounts.ts";
import { generateCompany } from "./company.ts";
import type { DemoConfig } from "./config.ts";
import { buildAccountAt } from "./records.ts";

/** Each round hires an employee with a unique name, and the name list is finite. */
const MAX_ROUNDS = 5000;

const cursorsSchema = z.object({ rounds: z.array(z.int()).default([]) });

export const demoConnector: Connector<never, DemoConfig> = {
  async *sync(context) {
    const { loadedAt } = context.config;
    const { cursors, snapshotTimes } = context.getStoredState();
    const now = context.now();
    const { rounds } = cursorsSchema.parse(cursors);
    if (rounds.length < MAX_ROUNDS && snapshotTimes.some((at) => at >= loadedAt)) rounds.push(now);
    const records = generateCompany({ loadedAt, rounds });
    if (context.part) return void (yield { ...buildAccountsBatch(records, now), cursors: { rounds } });
    const simulator = await startBamboohrSimulator(buildAccountAt(records, now));
    const config = { subdomain: "demo", reader: "datasets", baseUrl: simulator.url } as const;
    const sync = syncAccount(
      { ...context, config, secrets: { key: simulator.key } },
      { enabledClasses: ["pay"], approvesCustomFields: true },
    );
    try {
      const { value: batch } = await sync.next();
      if (batch) await sync.next(yield { ...batch, cursors: { ...batch.cursors, rounds } });
    } finally {
      await sync.return();
      await simulator.close();
    }
  },
};
