import type { SyncContext } from "#lib/connectors/connector.ts";
import type { HubspotApi } from "./api.ts";
import type { HubspotConfig } from "./config.ts";
import { type Cursors, createInitialCursors, cursorsSchema } from "./cursors.ts";
import { buildDefinitions, type Definitions } from "./definitions.ts";
import type { ObjectType } from "./objects.ts";
import { fetchOwners } from "./owners.ts";
import { fetchProperties, fetchSensitiveProperties } from "./properties.ts";
import { addPipelineOptions, fetchPipelines, needsPipelines } from "./stages.ts";
import type { ObjectState, SourceState } from "./state.ts";

/** The context of one run for one object. */
export interface ObjectSync {
  context: SyncContext<HubspotConfig, SourceState>;
  api: HubspotApi;
  object: ObjectType;
  state: ObjectState;
  /**
   * The run's start time. No window ends later, so the definitions include every property that a window can
   * contain.
   */
  now: number;
  /** As of the latest commit. */
  getCursors(): Cursors;
  /** Loaded lazily: an idle poll does not need them. */
  getDefinitions(): Promise<Definitions>;
}

type Context = ObjectSync["context"];

export function createObjectSync(context: Context, api: HubspotApi, object: ObjectType): ObjectSync {
  const now = context.now();
  const initialCursors = createInitialCursors(now, context.config.delayMs);
  let definitions: Promise<Definitions> | undefined;
  return {
    context,
    api,
    object,
    now,
    state: context.state.getObjectState(context.part),
    getCursors: () => cursorsSchema.parse({ ...initialCursors, ...context.getStoredState().cursors }),
    getDefinitions() {
      definitions ??= loadDefinitions(context, api, object);
      return definitions;
    },
  };
}

async function loadDefinitions(context: Context, api: HubspotApi, object: ObjectType): Promise<Definitions> {
  const state = context.state.getObjectState(context.part);
  // Never cached: a record read without a new property would be checkpointed as complete.
  const properties = await fetchProperties(api, object.type);
  const [sensitive, owners, pipelines] = await Promise.all([
    state.sensitiveProperties.getValue(context, () => fetchSensitiveProperties(api, object.type)),
    context.state.owners.getValue(context, () => fetchOwners(api)),
    properties.some(needsPipelines)
      ? state.pipelines.getValue(context, () => fetchPipelines(api, object.type))
      : [],
  ]);
  const labeledProperties = properties.map((property) => addPipelineOptions(property, pipelines));
  const definitions = buildDefinitions(
    object,
    [...labeledProperties, ...sensitive],
    owners,
    context.getStoredState().fields,
  );
  if (owners.isForbidden) {
    const message =
      "Owners and editors are shown by number. For their names, give the token the scope crm.objects.owners.read.";
    context.addNotice({ code: "owners", message });
  }
  if (definitions.newlySensitiveNames.length > 0) {
    const message = `HubSpot now marks these properties of ${object.noun.many} as sensitive, so they are no longer read: ${definitions.newlySensitiveNames.join(", ")}. Set them to restricted to continue tracking them.`;
    context.addNotice({ code: "not-reported", message });
  }
  return definitions;
}
