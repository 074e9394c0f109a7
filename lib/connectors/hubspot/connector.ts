import { setMaxListeners } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type {
  BatchGenerator,
  ConfigureContext,
  Connector,
  StreamPositions,
  SyncContext,
  TestContext,
} from "#lib/connectors/connector.ts";
import { isHttpError } from "#lib/connectors/http.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { type Account, AccountFactory } from "./account.ts";
import { createMigrationError, HubspotApi } from "./api.ts";
import { checkObjectAccess, checkSameAccount } from "./check-access.ts";
import { configSchema, type HubspotConfig, type HubspotSettings, parseDelay } from "./config.ts";
import { cursorsSchema } from "./cursors.ts";
import { createObjectSync } from "./object-sync.ts";
import { getObjectType } from "./objects.ts";
import { resolveObjects } from "./resolve-objects.ts";
import { SourceState } from "./state.ts";
import { syncObject } from "./sync-object.ts";

type Context = SyncContext<HubspotConfig, SourceState>;

export class HubspotConnector implements Connector<HubspotSettings, HubspotConfig, SourceState> {
  private readonly accounts = new AccountFactory();

  /** A deselected object is paused: it keeps its history, and resumes if it is selected again. */
  async configure(
    { objects: names, delay, ...settings }: HubspotSettings,
    context: ConfigureContext<HubspotConfig>,
  ): Promise<HubspotConfig> {
    const config = configSchema.parse({ ...settings, delayMs: parseDelay(delay), objects: [] });
    const api = new HubspotApi(this.accounts.createAccount(config, context), context);
    const { previousConfig } = context;
    const knownObjects = previousConfig ? [...previousConfig.objects, ...previousConfig.paused] : [];
    const objects = await resolveObjects(api, names, knownObjects);
    if (previousConfig) {
      const addedObjects = objects.filter((object) => !previousConfig.objects.includes(object));
      await checkObjectAccess(api, addedObjects);
    }
    return { ...config, objects, paused: knownObjects.filter((object) => !objects.includes(object)) };
  }

  async testConnection(config: HubspotConfig, context: TestContext): Promise<string> {
    const api = new HubspotApi(this.accounts.createAccount(config, context), context);
    await checkObjectAccess(api, config.objects);
    await checkSameAccount(api, config.objects, context);
    return `The credentials work for ${config.objects.map(({ noun }) => noun.many).join(", ")}.`;
  }

  createSourceState(): SourceState {
    return new SourceState();
  }

  async *sync(context: Context): BatchGenerator {
    const selected = context.config.objects.find(({ part }) => part === context.part);
    if (!selected) return;
    const account = this.getAccount(context);
    if (context.mode === "poll" && Date.now() < account.unavailableUntil) throw createMigrationError(account);
    const object = getObjectType(selected);

    // The pipeline prefetches, so requests can be in flight when a run ends.
    const requestController = new AbortController();
    const signal = AbortSignal.any([context.signal, requestController.signal]);
    setMaxListeners(0, signal);
    const api = new HubspotApi(account, { ...context, signal });
    try {
      yield* syncObject(() => createObjectSync(context, api, object));
    } catch (error) {
      if (!isHttpError(error, 403)) throw error;
      throw new FieldtrailError(
        "source",
        `The token may not read ${object.noun.many} (403). Give it the scope ${object.scope}, and the sensitive scopes for any sensitive field you track.`,
      );
    } finally {
      requestController.abort();
    }
  }

  getStreamPositions(
    { config: { delayMs }, part, state }: Pick<Context, "config" | "part" | "state">,
    storedCursors: Readonly<Record<string, unknown>>,
  ): StreamPositions {
    const cursors = cursorsSchema.safeParse(storedCursors).data;
    if (!cursors) return { delayMs, backfill: { done: 0 } };
    const { realtime, caughtUpAt, delayed, backfill, observed } = cursors;
    const { done = 0, total } = backfill.running ?? {};
    return {
      delayMs,
      realtimeAt: Math.max(realtime, caughtUpAt, state.getObjectState(part).caughtUpAt),
      delayedAt: delayed,
      ...(backfill.completed === undefined
        ? { backfill: { done, total: total && Math.max(total, done) } }
        : { sweptAt: observed.completed }),
    };
  }

  /** Returns the source's cached account, which is rebuilt when its credentials or host change. */
  private getAccount(context: Context): Account {
    const { state, config, secrets } = context;
    const newAccount = this.accounts.createAccount(config, context);
    if (
      state.account?.baseUrl !== config.baseUrl ||
      !isDeepStrictEqual(state.account.credentials.secrets, secrets)
    )
      state.account = newAccount;
    return state.account;
  }
}
