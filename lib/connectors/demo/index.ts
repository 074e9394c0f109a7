import { EMPLOYEE_COLLECTIONS } from "#lib/connectors/bamboohr/config.ts";
import type { ConnectorManifest } from "#lib/connectors/manifest.ts";
import { configSchema, type DemoConfig } from "./config.ts";

export const demoManifest: ConnectorManifest<never, DemoConfig> = {
  title: "Demo company, from a simulated BambooHR account",
  description: "a generated company with years of history",
  configSchema,
  getCollections: () => [
    ...EMPLOYEE_COLLECTIONS,
    { part: "accounts", noun: { one: "account", many: "accounts" } },
  ],
  blocksSensitiveClasses: true,
  classifyReleasedField: () => ({ policy: "tracked" }),
  createConnector: async () => (await import("./connector.ts")).demoConnector,
};
