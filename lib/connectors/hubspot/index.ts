import { BASE_URL_SETTING, type ConnectorManifest, parseToken } from "#lib/connectors/manifest.ts";
import {
  configSchema,
  formatDelay,
  type HubspotConfig,
  type HubspotSettings,
  settingsSchema,
} from "./config.ts";
import { eraseFromCursors, isFirstLoadComplete } from "./cursors.ts";
import { STANDARD_OBJECTS } from "./objects.ts";
import type { SourceState } from "./state.ts";

/** Four polls per minute of every legacy feed use one eighth of the smallest plan's daily requests. */
const MAX_POLL_INTERVAL_MS = 15_000;

const standardObjects = [...STANDARD_OBJECTS];

export const hubspotManifest: ConnectorManifest<HubspotSettings, HubspotConfig, SourceState> = {
  title: "HubSpot",
  description: "a HubSpot account's contacts, companies, deals, tickets and other objects",
  settingsSchema,
  settings: {
    objects: {
      argument: "list",
      description: `the objects to track, separated by commas: ${[...STANDARD_OBJECTS.keys()].join(", ")}, a custom object's name, or custom for all custom objects`,
      list: "comma-separated",
      input: {
        label: "Custom objects",
        hint: "Optional. Their names, separated by commas, or “custom” for all of them. A deselected object keeps its history.",
        checkboxes: {
          legend: "Objects",
          labels: Object.fromEntries(standardObjects.map(([name, { noun }]) => [name, noun.many])),
          checked: ["contacts", "companies", "deals"],
        },
        isEditable: true,
      },
    },
    baseUrl: BASE_URL_SETTING,
    delay: {
      argument: "time",
      description: "how far the complete stream stays behind the present: 2s, 5m, 1h",
      input: {
        label: "Delay",
        hint: "How long HubSpot's search index gets to update before the delayed stream checks for missed changes, such as 30m or 1h.",
        isEditable: true,
      },
    },
    searchRate: { argument: "count", description: "searches per second; HubSpot allows 5 per account" },
  },
  authenticationMethods: [
    {
      title: "an access token",
      credentials: [
        {
          name: "token",
          environmentVariable: "HUBSPOT_ACCESS_TOKEN",
          label: "Access token",
          hint: "A service key or a private app's token, which starts with pat-.",
          parse: parseToken,
        },
      ],
    },
    {
      title: "OAuth",
      credentials: [
        {
          name: "clientId",
          environmentVariable: "HUBSPOT_CLIENT_ID",
          label: "Client ID",
          inputType: "text",
          parse: parseToken,
        },
        {
          name: "clientSecret",
          environmentVariable: "HUBSPOT_CLIENT_SECRET",
          label: "Client secret",
          parse: parseToken,
        },
        {
          name: "refreshToken",
          environmentVariable: "HUBSPOT_REFRESH_TOKEN",
          label: "Refresh token",
          parse: parseToken,
        },
      ],
    },
  ],
  configSchema,
  toSettings: ({ objects, baseUrl, delayMs, searchRate }) => ({
    objects: objects.map(
      ({ part, type }) => standardObjects.find(([, object]) => object.type === type)?.[0] ?? part,
    ),
    baseUrl,
    delay: formatDelay(delayMs),
    searchRate,
  }),
  getCollections: ({ objects }) => objects.map(({ part, noun }) => ({ part, noun })),
  describeTarget: ({ baseUrl }) => baseUrl,
  highlights: [
    [
      "History from before today",
      "The first sync reads the revisions that HubSpot keeps of each property, with their times and who made them.",
    ],
    [
      "Changes within seconds",
      "Fieldtrail polls while it runs, and a second, delayed stream picks up whatever a poll missed. It only reads.",
    ],
    [
      "Sensitive properties stay in HubSpot",
      "Those that HubSpot marks as sensitive are not requested. You can enable them later, as restricted fields.",
    ],
    [
      "Read scopes are enough",
      "Give the token the read scope of each object, such as crm.objects.contacts.read, and crm.objects.owners.read for people's names. If an object's scope is missing, this form names it.",
    ],
  ],
  getPollIntervalMs: ({ delayMs }) => Math.min(MAX_POLL_INTERVAL_MS, Math.max(1000, delayMs)),
  isFeed: true,
  isFirstLoadComplete,
  eraseFromCursors,
  rotatesCredentials: true,
  skipsTestOnAdd: true,
  createConnector: async () => new (await import("./connector.ts")).HubspotConnector(),
};
