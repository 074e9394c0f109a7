/** A simulated HubSpot account: its records and fault injection options. */
import { SCHEMAS, TYPES } from "./catalog.ts";
import { RecordStore } from "./store.ts";

export interface RecordedRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  /** Parsed JSON, or a form's fields. */
  body: unknown;
}

export interface SimulatedResponse {
  status?: number;
  headers?: Record<string, string>;
  /** A string is sent verbatim, any other value as JSON. */
  body?: unknown;
}

export interface SimulatorBehavior {
  now(): number;
  token: string;
  /** The rate limits for general requests and for searches. */
  limit: { max: number; windowMs: number };
  searchLimit: { max: number; windowMs: number };
  latencyMs: number;
  /**
   * The search index lag. Until it elapses, an edited record is sorted by its old time but shows its new
   * time.
   */
  indexLagMs: number;
  legacyFeeds: boolean;
  /** Whether every path without a date version, including the legacy feeds, responds with status 410. */
  numberedApisRetired: boolean;
  /** Whether the date-versioned paths and search support `engagements`. */
  datedEngagements: boolean;
  missingStatus: 200 | 207;
  associationPageSize: number;
  missingScopes: string[];
  /**
   * Called before each request is routed. It may edit records, delay the response or return a replacement.
   */
  intercept?(
    request: RecordedRequest,
  ): SimulatedResponse | undefined | Promise<SimulatedResponse | undefined>;
  /** May mutate a response before it is sent. */
  modifyResponse?(request: RecordedRequest, response: SimulatedResponse): void;
}

const UNLIMITED = { max: 1_000_000, windowMs: 100 };

export class Portal {
  readonly behavior: SimulatorBehavior;
  private readonly stores = new Map<string, RecordStore>();

  constructor(behavior: Partial<SimulatorBehavior> = {}) {
    this.behavior = {
      now: Date.now,
      token: "pat-na1-simulated",
      limit: UNLIMITED,
      searchLimit: UNLIMITED,
      latencyMs: 0,
      indexLagMs: 0,
      legacyFeeds: true,
      numberedApisRetired: false,
      datedEngagements: true,
      missingStatus: 207,
      associationPageSize: 500,
      missingScopes: [],
      ...behavior,
    };
    for (const type of TYPES) this.stores.set(type, new RecordStore(type, () => this.behavior.now()));
  }

  /** Returns the store for an object name as it appears in API paths. */
  getStore(name: string): RecordStore {
    const type = SCHEMAS.find((schema) => `p_${schema.name}` === name)?.objectTypeId ?? name;
    const store = this.stores.get(type);
    if (!store) throw new ResponseError(400, "VALIDATION_ERROR");
    return store;
  }

  /** Like `getStore`, but throws status 403 if the token lacks the object's scope. */
  getReadableStore(name: string): RecordStore {
    const store = this.getStore(name);
    if (this.behavior.missingScopes.includes(store.type)) throw new ResponseError(403, "MISSING_SCOPES");
    return store;
  }
}

export function createErrorResponse(status: number, category: string, rest: object = {}): SimulatedResponse {
  return {
    status,
    body: { status: "error", message: "There was a problem with the request.", category, ...rest },
  };
}

export class ResponseError extends Error {
  readonly response: SimulatedResponse;

  constructor(status: number, category: string) {
    super(category);
    this.response = createErrorResponse(status, category);
  }
}
